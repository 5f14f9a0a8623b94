// The route that Express takes, behind Node.js's own HTTP server. The one argument is the protected path.
"use strict";

const http = require("http");
const { Duplex } = require("stream");

const { importPackage } = require("./packages.cjs");
const { serve } = require("./protocol.cjs");

const PROTECTED = process.argv[2];
const { exports: express, version } = importPackage("express");

let reached;
const app = express();
app.use(PROTECTED, (request, response) => {
  reached = PROTECTED;
  response.end();
});
app.use((request, response) => {
  // A path that only looks protected must not pass for one that is.
  if (!`${request.path}/`.startsWith(`${PROTECTED}/`)) reached = request.path;
  response.end();
});
app.set("env", "test");
const server = http.createServer(app);

// The server reads the request from a stream in memory.
function route(target) {
  reached = null;
  return new Promise((resolve, reject) => {
    if (/[\r\n]/.test(target)) throw new Error("a line end would start another request");
    const end = (response) => {
      setImmediate(() => stream.destroy());
      if (reached === null) reject(new Error(String(response ?? "no reply").split("\r")[0]));
      else resolve({ path: reached });
    };
    const stream = new Duplex({ read() {}, write: (chunk, _, done) => (end(chunk), done()) }).on("close", end);
    server.emit("connection", stream);
    stream.push(`GET ${target} HTTP/1.1\r\nHost: a.example\r\n\r\n`);
  });
}

serve({ version, standard: "request-target", fields: "path", operations: { parse: route }, isRefusal: () => true });
