// The Node.js workers of urldiff. The one argument names the API.
"use strict";

const fs = require("fs");
const { createRequire } = require("module");
const path = require("path");
const legacy = require("url");

const URL_FIELDS = "scheme,userinfo,host,port,path,query,fragment,serialized";

function translateStandard(url) {
  // The getters give "" for both absent and empty; only `href` tells them apart.
  const { href, protocol, username, password } = url;
  const beforeFragment = href.split("#", 1)[0];
  return {
    scheme: protocol.slice(0, -1),
    userinfo: (password ? `${username}:${password}` : username) || null,
    host: href.startsWith(`${protocol}//`) ? url.hostname : null,
    port: url.port || null,
    path: url.pathname,
    query: beforeFragment.includes("?") ? url.search.slice(1) : null,
    fragment: href.includes("#") ? url.hash.slice(1) : null,
    serialized: href,
  };
}

function translateLegacy(url) {
  return {
    scheme: url.protocol?.slice(0, -1),
    userinfo: url.auth,
    // It drops the brackets, and tells an IPv6 address by its colons.
    host: url.hostname?.includes(":") ? `[${url.hostname}]` : url.hostname,
    port: url.port,
    path: url.pathname ?? "",
    query: url.search?.slice(1),
    fragment: url.hash?.slice(1),
    serialized: url.href,
  };
}

function readSearchParams(query) {
  const parameters = new URLSearchParams(query);
  const first = new Map([...parameters].reverse());
  const byBytes = ([a], [b]) => Buffer.compare(Buffer.from(a), Buffer.from(b));
  return { pairs: [...parameters].flat(), chosen: [...first].sort(byBytes).flat() };
}

const APIS = {
  url: () => ({
    standard: "whatwg",
    fields: `${URL_FIELDS},pairs,chosen,decoded,encoded`,
    operations: {
      parse: (input) => translateStandard(new URL(input)),
      resolve: (reference, base) => translateStandard(new URL(reference, base)),
      query: readSearchParams,
      percent: (text) => {
        const decoded = decodeURIComponent(text);
        return { decoded, encoded: encodeURIComponent(decoded) };
      },
    },
  }),
  legacy: () => ({
    fields: URL_FIELDS,
    operations: {
      parse: (input) => translateLegacy(legacy.parse(input)),
      // The result is text. It is split as `resolve` splits its own arguments.
      resolve: (reference, base) => translateLegacy(legacy.parse(legacy.resolve(base, reference), false, true)),
    },
  }),
  qs: () => {
    const fromProject = createRequire(path.join(process.cwd(), "index.js"));
    const qs = fromProject("qs");
    return {
      version: fromProject("qs/package.json").version,
      fields: "nested",
      operations: { query: (query) => ({ nested: JSON.stringify(qs.parse(query)) }) },
    };
  },
};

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

function answer(operations, request) {
  const [operation, ...words] = request.split(" ");
  const texts = words.map((word) => Buffer.from(word, "hex").toString());
  if (texts.some((text, index) => Buffer.from(text).toString("hex") !== words[index])) return "skip";
  try {
    const present = Object.entries(operations[operation](...texts)).filter(([, value]) => value != null);
    return ["ok", ...present.map(([name, value]) => `${name}=${inHex(value)}`)].join(" ");
  } catch (error) {
    const isRefusal = error instanceof URIError || error.code?.startsWith("ERR_INVALID_");
    return isRefusal ? `reject ${inHex(error.message)}` : `crash ${inHex(`${error.name}: ${error.message}`)}`;
  }
}

function write(text) {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; ) at += fs.writeSync(1, bytes, at);
}

function main() {
  const { version = process.versions.node, standard = "rfc3986", fields, operations } = APIS[process.argv[2]]();
  write(`urldiff-worker 1 version=${version} standard=${standard} ops=${Object.keys(operations)} fields=${fields}\n`);
  const buffer = Buffer.alloc(1 << 16);
  let [unfinished, replies] = ["", ""];
  for (let length; (length = fs.readSync(0, buffer)) > 0; ) {
    const lines = buffer.toString("latin1", 0, length).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    for (const line of lines) {
      if (line) {
        replies += `${answer(operations, line)}\n`;
      } else {
        write(replies);
        replies = "";
      }
    }
  }
  write(replies);
}

// Many inputs are refused, and a stack trace for each would take most of the time.
Error.stackTraceLimit = 0;
main();
