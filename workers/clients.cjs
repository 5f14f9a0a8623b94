// Node.js's HTTP clients, stopped where they would connect. The one argument names the client.
"use strict";

const http = require("http");
const https = require("https");
const legacy = require("url");

const { Network, install } = require("./network.cjs");
const { PUBLIC_ADDRESS, blockSockets } = require("./offline.cjs");
const { importPackage } = require("./packages.cjs");
const { serve } = require("./protocol.cjs");

// Every name resolves, so that each is seen, and the first dial ends the fetch.
class Stopping extends Network {
  lookUp(name) {
    this.name = name;
    return [PUBLIC_ADDRESS];
  }

  dial(address, port) {
    const name = this.name ?? address;
    this.dialed ??= { host: name.includes(":") ? `[${name}]` : name, port: String(port) };
    return false;
  }
}

const network = new Stopping();
const client = process.argv[2];
const axios = client === "axios" ? importPackage("axios") : null;

// Of the global dispatchers, the one with the highest number is the agent itself.
function agentOfFetch() {
  const names = Object.getOwnPropertySymbols(globalThis).map(({ description }) => description);
  const newest = names.filter((name) => name?.startsWith("undici.globalDispatcher.")).sort().at(-1);
  return globalThis[Symbol.for(newest)].constructor;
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
    const Agent = agentOfFetch();
    await fetch(request, { dispatcher: new Agent() });
  },
  axios: (url) => axios.exports.get(url, { proxy: false }),
};

async function dial(url) {
  network.name = network.dialed = null;
  let problem = new Error("it dials nothing");
  try {
    await CLIENTS[client](url);
  } catch (error) {
    problem = error;
  }
  if (!network.dialed) throw problem;
  return network.dialed;
}

async function main() {
  blockSockets();
  install(network);
  for (const scheme of ["http", "https"]) {
    const { host, port } = await dial(`${scheme}://a.example:81/`).catch(() => ({}));
    if (host !== "a.example" || port !== "81") {
      console.error(`the hook does not fire in Node.js ${process.versions.node}, so that release is refused`);
      process.exit(1);
    }
  }
  const standard = client === "http" ? "rfc3986" : "whatwg";
  await serve({ version: axios?.version, standard, fields: "host,port", operations: { parse: dial }, isRefusal: () => true });
}

main();
