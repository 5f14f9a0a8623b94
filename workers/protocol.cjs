// The worker protocol, for the Node.js workers.
"use strict";

const fs = require("fs");

// A lone surrogate keeps its own three bytes, where a Buffer would give it those of U+FFFD.
function inHex(value) {
  if (Array.isArray(value)) return value.map((item) => `${inHex(item)},`).join("");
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
    const present = Object.entries(fields).filter(([, value]) => value != null);
    return ["ok", ...present.map(([name, value]) => `${name}=${inHex(value)}`)].join(" ");
  };
  const failed = (error) =>
    isRefusal(error)
      ? `reject ${inHex(String(error?.message))}`
      : `crash ${inHex(`${error.name}${placeOf(() => operations[operation](...texts))}: ${error.message}`)}`;
  try {
    const result = operations[operation](...texts);
    return result instanceof Promise ? result.then(accepted, failed) : accepted(result);
  } catch (error) {
    return failed(error);
  }
}

function write(text) {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; ) at += fs.writeSync(1, bytes, at);
}

async function serve(api) {
  const { version = process.versions.node, standard = "rfc3986", fields, operations } = api;
  // Many inputs are refused, and a stack trace for each would take most of the time.
  Error.stackTraceLimit = 0;
  write(`urldiff-worker 1 version=${version} standard=${standard} ops=${Object.keys(operations)} fields=${fields}\n`);
  const buffer = Buffer.alloc(1 << 16);
  let [unfinished, replies] = ["", ""];
  for (let length; (length = fs.readSync(0, buffer)) > 0; ) {
    const lines = buffer.toString("latin1", 0, length).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    for (const line of lines) {
      if (line) {
        const reply = answer(api, line);
        replies += `${typeof reply === "string" ? reply : await reply}\n`;
      } else {
        write(replies);
        replies = "";
      }
    }
  }
  write(replies);
  process.exit(0);
}

module.exports = { serve };
