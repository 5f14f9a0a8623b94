// Runs a function of the user's. The arguments are a role, a standard, a module or file, and its name.
"use strict";

const fs = require("fs");
const { createRequire } = require("module");
const path = require("path");
const { pathToFileURL } = require("url");
const { inspect } = require("util");

const fetcher = require("./fetcher.cjs");
const { blockSockets, byTable, resolveWith } = require("./offline.cjs");
const { BrokenWrapper, NOT_EXPOSED, serve } = require("./protocol.cjs");
const { loadedFiles } = require("./trace.cjs");

const COMPONENTS = ["scheme", "userinfo", "host", "port", "path", "query", "fragment"];
// They show which keys the function gives, and whether it works at all.
const PROBES = ["https://a.example/", "http://u:p@a.example:81/p?q#f", "https://a.example:81/p?q#f", "/p?q"];

class Denied extends Error {}

function locate(module) {
  const { resolve } = createRequire(path.join(process.cwd(), "index.js"));
  try {
    return resolve(path.resolve(module));
  } catch {
    return resolve(module);
  }
}

// Without the frames of this worker and of Node.js.
function ownStack(error) {
  const lines = String(error?.stack ?? error).split("\n");
  return lines.filter((line) => !line.includes(__dirname) && !/^\s+at .*node:/.test(line)).join("\n");
}

// To read a property of null is how many checks deny a URL without a host, so that is none.
const isProgrammingError = (error) =>
  error instanceof ReferenceError ||
  /MODULE_NOT_FOUND|ENOENT|EACCES/.test(error?.code) ||
  /^urldiff blocks sockets/.test(error?.message) ||
  (error instanceof TypeError && / is not a (function|constructor)/.test(error.message));

// Errors carry no stack, to save time. So the function is called once more.
async function stackOf(call, url) {
  Error.stackTraceLimit = 10;
  try {
    await call(url);
    return "";
  } catch (error) {
    return ownStack(error);
  } finally {
    Error.stackTraceLimit = 0;
  }
}

function importedLibraries() {
  const folders = loadedFiles().map((file) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(file)?.[0]);
  const manifests = [...new Set(folders.filter(Boolean))].map((folder) => path.join(folder, "package.json"));
  const packages = manifests.filter(fs.existsSync).map((manifest) => JSON.parse(fs.readFileSync(manifest, "utf8")));
  return packages.slice(0, 60).map(({ name, version }) => `${name}@${version}`).join(",");
}

async function asCheck(call, probe) {
  const decide = async (url) => {
    let result;
    try {
      result = await call(url);
    } catch (error) {
      throw isProgrammingError(error) ? new BrokenWrapper((await stackOf(call, url)) || String(error)) : error;
    }
    if (!result) throw new Denied(`it returns ${result}`);
    // `{ ok: false }` is true as well. The result of a regular expression has an index.
    if ([Object, Array].includes(result.constructor) && result.index === undefined) {
      // To take a yes for a no would hide a bypass.
      const seemsYes = Object.values(result).find((value) => typeof value === "boolean");
      throw new (seemsYes ? BrokenWrapper : Denied)(`it returns ${JSON.stringify(result)}, which could mean either; wrap it to return a boolean`);
    }
    return { serialized: typeof result === "string" || result instanceof URL ? String(result) : null };
  };
  // A check may import its library only when it is called.
  await stackOf(call, probe);
  const isRefusal = (error) => error instanceof Denied;
  return { fields: "serialized", operations: { decide }, isRefusal, libraries: importedLibraries() };
}

// Its result does not count. A probe with a host could fill a cache of look-ups.
async function asFetcher(call, network) {
  const check = await asCheck(async (url) => (await call(url), true), "");
  const decide = fetcher.observed(check.operations.decide, network, new Denied("it dials nothing"));
  return { ...check, operations: { decide } };
}

// Only its own properties count. The `host` that a `URL` inherits has the port in it.
const asMapping = (result) => (result instanceof Map ? Object.fromEntries(result) : typeof result === "object" && result);

async function probedKeys(call) {
  const outcomes = await Promise.allSettled(PROBES.map(async (url) => call(url)));
  const isMistake = ({ reason }) => isProgrammingError(reason) || /^Cannot (read|destructure)/.test(reason?.message);
  if (outcomes.every(({ status }) => status === "rejected") && isMistake(outcomes[0])) {
    throw `it fails on every ordinary URL, such as ${PROBES[0]}:\n${ownStack(outcomes[0].reason)}`;
  }
  const given = outcomes.map(({ value }) => value).filter((result) => result != null);
  const keys = new Set(given.flatMap((result) => Object.keys(asMapping(result))));
  if (given.length > 0 && !COMPONENTS.some((key) => keys.has(key))) {
    const shown = inspect(given[0], { depth: -1 });
    throw `it returns ${shown}. A parser returns a plain object with some of ${COMPONENTS.join(", ")}`;
  }
  return keys;
}

async function asParser(call) {
  const usual = await probedKeys(call);
  const keys = usual.has("serialized") ? [...COMPONENTS, "serialized"] : COMPONENTS;
  const translate = (result) => {
    const mapping = asMapping(result);
    if (!mapping) throw new Denied(`it returns ${result}`);
    const fields = {};
    for (const key of keys) {
      const value = mapping[key];
      if (value != null && typeof value !== "string" && typeof value !== "number") {
        throw new BrokenWrapper(`it gives the ${key} ${inspect(value)}, which is neither text nor a number`);
      }
      fields[key] = usual.has(key) || Object.hasOwn(mapping, key) ? value?.toString() : NOT_EXPOSED;
    }
    return fields;
  };
  const parse = (text) => {
    const result = call(text);
    return result instanceof Promise ? result.then(translate) : translate(result);
  };
  return { fields: keys.join(","), operations: { parse }, isRefusal: () => true, libraries: importedLibraries() };
}

async function main() {
  const [role, standard, module, name] = process.argv.slice(2);
  const network = role === "fetch" && fetcher.prepare();
  if (!network) {
    blockSockets();
    resolveWith(byTable);
  }
  // What the function prints must not pass for a reply.
  process.stdout.write = process.stderr.write.bind(process.stderr);
  const loaded = await import(pathToFileURL(locate(module)));
  const owner = [loaded, loaded.default].find((exports) => typeof exports?.[name] === "function");
  if (!owner) throw `${module} exports no function ${name}`;
  const call = (url) => owner[name](url);
  const roles = { parse: () => asParser(call), decide: () => asCheck(call, PROBES[0]), fetch: () => asFetcher(call, network) };
  await serve({ ...(await roles[role]()), standard });
}

main().catch((error) => {
  console.error(ownStack(error));
  process.exit(1);
});
