// Serves a planted Node parser in version 1 of the protocol, which older releases of urldiff speak.
//
// urldiff fuzz --parsers mine --worker mine='node released_worker.cjs SUBJECT.cjs' --op parse
"use strict";

const { isUtf8 } = require("node:buffer");
const { resolve } = require("node:path");
const { createInterface } = require("node:readline");

const FIELDS = "scheme,userinfo,host,port,path,query,fragment";
const { parse } = require(resolve(process.argv[2]));

function hex(text) {
  return Buffer.from(text).toString("hex");
}

function answer(data) {
  if (!isUtf8(data)) return "skip";
  let fields;
  try {
    fields = parse(data.toString());
  } catch (error) {
    return `reject ${hex(error.message)}`;
  }
  const present = Object.entries(fields).filter(([, value]) => value !== null);
  return "ok" + present.map(([name, value]) => ` ${name}=${hex(value)}`).join("");
}

console.log(`urldiff-worker 1 version=0.1 standard=rfc3986 ops=parse fields=${FIELDS}`);
let replies = "";
createInterface({ input: process.stdin }).on("line", (line) => {
  if (line === "") {
    process.stdout.write(replies);
    replies = "";
  } else {
    replies += answer(Buffer.from(line.slice("parse ".length), "hex")) + "\n";
  }
});
