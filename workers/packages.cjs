// Loads a package from the user's project, and not from beside the worker.
"use strict";

const fs = require("fs");
const { createRequire } = require("module");
const path = require("path");

function importPackage(name) {
  const fromProject = createRequire(path.join(process.cwd(), "index.js"));
  const exports = fromProject(name);
  // Not every package exports its manifest.
  const manifest = fromProject.resolve.paths(name).map((folder) => path.join(folder, name, "package.json"));
  return { exports, version: fromProject(manifest.find(fs.existsSync)).version };
}

module.exports = { importPackage };
