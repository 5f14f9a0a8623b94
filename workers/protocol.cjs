// The worker protocol, for the Node.js workers.
"use strict";

const fs = require("fs");

const { Tracer } = require("./trace.cjs");

const tracer = process.env.URLDIFF_TRACE ? new Tracer() : null;

// As the value of a field: this reply does not tell.
const NOT_EXPOSED = Symbol("not exposed");

// In place of the fields: the API cannot be asked this.
const SKIP = Symbol("skip");

// The code around the subject is wrong, so that the run cannot go on.
class BrokenWrapper extends Error {}

// A lone surrogate keeps its own three bytes, where a Buffer would give it those of U+FFFD.
function inHex(value) {
  if (value === NOT_EXPOSED) return "?";
  if (Array.isArray(value)) return value.map((item) => `${inHex(item)},`).join("");
  if (!/\p{Surrogate}/u.test(value)) return Buffer.from(value).toString("hex");
  const encode = (piece, index) => {
    if (index % 2 === 0) return Buffer.from(piece);
    const unit = piece.charCodeAt(0);
    return Buffer.from([0xed, 0x80 | ((unit >> 6) & 0x3f), 0x80 | (unit & 0x3f)]);
  };
  return value
    .split(/(\p{Surrogate})/u)
    .map((piece, index) => encode(piece, index).toString("hex"))
    .join("");
}

const isBadInput = (error) => error instanceof URIError || error.code?.startsWith("ERR_INVALID_");

// Errors carry no stack, to save time. So what has crashed is run once more, to learn in which function.
function placeOf(run) {
  Error.stackTraceLimit = 1;
  try {
    run()?.catch?.(() => {});
    return "";
  } catch (error) {
    return `@${/\n\s+at (?:new |async )?([\w$.<>]+) \(.*$/.exec(error?.stack)?.[1] ?? ""}`;
  } finally {
    Error.stackTraceLimit = 0;
  }
}

// The reply is a promise only if the operation gives one.
function answer({ operations, isRefusal = isBadInput }, request) {
  const [operation, ...words] = request.split(" ");
  const texts = words.map((word) => Buffer.from(word, "hex").toString());
  if (texts.some((text, index) => Buffer.from(text).toString("hex") !== words[index])) return "skip";
  const accepted = (fields) => {
    if (fields === SKIP) return "skip";
    const present = Object.entries(fields).filter(([, value]) => value != null);
    return ["ok", ...present.map(([name, value]) => `${name}=${inHex(value)}`)].join(" ");
  };
  const failed = (error) => {
    if (error instanceof BrokenWrapper) return `fail ${inHex(error.message)}`;
    if (isRefusal(error)) return `reject ${inHex(String(error?.message ?? error))}`;
    // A check raises often, and only the type is counted.
    const place = operation === "decide" ? "" : placeOf(() => operations[operation](...texts));
    return `crash ${inHex(`${error?.name ?? typeof error}${place}: ${error?.message ?? error}`)}`;
  };
  try {
    const result = operations[operation](...texts);
    return result instanceof Promise ? result.then(accepted, failed) : accepted(result);
  } catch (error) {
    return failed(error);
  }
}

// Node.js makes a pipe non-blocking once any code looks at `process.stdout` or `process.stdin`.
function blocking(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 0.1);
    }
  }
}

function write(text) {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; ) at += blocking(() => fs.writeSync(1, bytes, at));
}

// Requests to trace are answered together, as that is far quicker.
async function answerTraced(api, requests) {
  if (requests.length > 0 && requests.every((request) => request.startsWith("trace "))) {
    return tracer.trace(requests, (request) => answer(api, request.slice("trace ".length)));
  }
  const replies = [];
  for (const request of requests) {
    replies.push(request.startsWith("trace ") ? (await answerTraced(api, [request]))[0] : tracer.answer(request));
  }
  return replies;
}

async function answerAll(api, requests) {
  if (tracer) return (await answerTraced(api, requests)).map((reply) => `${reply}\n`).join("");
  let replies = "";
  for (const request of requests) {
    const reply = answer(api, request);
    replies += `${typeof reply === "string" ? reply : await reply}\n`;
  }
  return replies;
}

async function serve(api) {
  const { version = process.versions.node, standard = "rfc3986", fields, operations, libraries = "" } = api;
  // Many inputs are refused, and a stack trace for each would take most of the time.
  Error.stackTraceLimit = 0;
  const abilities = `ops=${Object.keys(operations)} fields=${fields} extras=trace libraries=${libraries}`;
  write(`urldiff-worker 1 version=${version} standard=${standard} ${abilities}\n`);
  const buffer = Buffer.alloc(1 << 16);
  let [unfinished, batch] = ["", []];
  for (let length; (length = blocking(() => fs.readSync(0, buffer))) > 0; ) {
    const lines = buffer.toString("latin1", 0, length).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    for (const line of lines) {
      if (line) batch.push(line);
      else write(await answerAll(api, batch.splice(0)));
    }
  }
  write(await answerAll(api, batch));
  process.exit(0);
}

module.exports = { BrokenWrapper, NOT_EXPOSED, SKIP, serve };
