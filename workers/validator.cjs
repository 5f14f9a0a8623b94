// Runs a function of the user's as a check. The arguments are a module or a file, and the function.
"use strict";

const { createRequire } = require("module");
const path = require("path");
const { pathToFileURL } = require("url");

const { blockSockets, resolveByTable } = require("./offline.cjs");
const { serve } = require("./protocol.cjs");

function locate(module) {
  const { resolve } = createRequire(path.join(process.cwd(), "index.js"));
  try {
    return resolve(path.resolve(module));
  } catch {
    return resolve(module);
  }
}

async function main() {
  blockSockets();
  resolveByTable();
  // What the function prints must not pass for a reply.
  process.stdout.write = process.stderr.write.bind(process.stderr);
  const [module, name] = process.argv.slice(2);
  const loaded = await import(pathToFileURL(locate(module)));
  const owner = [loaded, loaded.default].find((exports) => typeof exports?.[name] === "function");
  if (!owner) throw new Error(`${module} exports no function ${name}`);
  const decide = async (url) => {
    const result = await owner[name](url);
    if (!result) throw new Error(`it returns ${result}`);
    // `{ ok: false }` is true as well. The result of a regular expression has an index.
    if ([Object, Array].includes(result.constructor) && result.index === undefined) {
      throw new Error(`it returns ${JSON.stringify(result)}, which could mean either; wrap it to return a boolean`);
    }
    return { serialized: typeof result === "string" || result instanceof URL ? String(result) : null };
  };
  await serve({ fields: "serialized", operations: { decide }, isRefusal: () => true });
}

main().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
