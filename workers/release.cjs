// Preloaded from the folder of an installed release, so that this release is found before the project's own.
"use strict";

const Module = require("module");
const path = require("path");
const { pathToFileURL } = require("url");

const name = process.env.URLDIFF_PACKAGE;
const isMeant = (request) => request === name || request.startsWith(`${name}/`);

// Older releases of Node have no public hook for `require`.
const lookUp = Module._resolveLookupPaths;
Module._resolveLookupPaths = (request, parent) =>
  isMeant(request) ? [path.join(__dirname, "node_modules")] : lookUp(request, parent);

const parentURL = pathToFileURL(__filename).href;
if (Module.registerHooks) {
  Module.registerHooks({
    resolve: (request, context, next) => next(request, isMeant(request) ? { ...context, parentURL } : context),
  });
} else if (require("worker_threads").isMainThread) {
  const hook = `const name = ${JSON.stringify(name)}, parentURL = ${JSON.stringify(parentURL)}, isMeant = ${isMeant};
    export const resolve = (request, context, next) => next(request, isMeant(request) ? { ...context, parentURL } : context);`;
  Module.register?.(`data:text/javascript,${encodeURIComponent(hook)}`);
}
