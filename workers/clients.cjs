// Node.js's HTTP clients, stopped where they would connect. The one argument names the client.
"use strict";

const http = require("http");
const https = require("https");
const tls = require("tls");
const legacy = require("url");

const { blockSockets } = require("./offline.cjs");
const { serve } = require("./protocol.cjs");

let dialed;

function hook(first) {
  const { host, port } = Array.isArray(first) ? first[0] : first;
  const name = host || "localhost";
  dialed = { host: name.includes(":") ? `[${name}]` : name, port: String(port) };
  throw new Error("stopped");
}

const CLIENTS = {
  // The URL goes through `url.parse` first, as in code from before `URL`. Given text, it dials as fetch does.
  http(url) {
    const options = legacy.parse(url);
    const module = options.protocol === "https:" ? https : http;
    return new Promise((resolve, reject) => module.request({ ...options, agent: false }, resolve).on("error", reject).end());
  },
  // A pool for each host would fill the memory, so each request gets an agent of its own.
  async fetch(url) {
    const request = new Request(url);
    const Agent = globalThis[Symbol.for("undici.globalDispatcher.1")].constructor;
    await fetch(request, { dispatcher: new Agent() });
  },
};

async function dial(url) {
  dialed = null;
  let problem = new Error("it dials nothing");
  try {
    await CLIENTS[process.argv[2]](url);
  } catch (error) {
    problem = error;
  }
  if (!dialed) throw problem;
  return dialed;
}

async function main() {
  blockSockets(hook);
  // Setting TLS up would take most of the time.
  tls.connect = hook;
  for (const scheme of ["http", "https"]) {
    const { host, port } = await dial(`${scheme}://a.example:81/`).catch(() => ({}));
    if (host !== "a.example" || port !== "81") {
      console.error(`the hook does not fire in Node.js ${process.versions.node}, so that release is refused`);
      process.exit(1);
    }
  }
  const standard = process.argv[2] === "fetch" ? "whatwg" : "rfc3986";
  await serve({ standard, fields: "host,port", operations: { parse: dial }, isRefusal: () => true });
}

main();
