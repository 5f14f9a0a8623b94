// A parser for urldiff to test. Put your own in place of `url.parse`, and hand its answer on unchanged.
"use strict";

const url = require("url");

// Leave out a key that your parser does not have. null is an absent component, and a throw is a rejection.
exports.parse = (text) => {
  const { protocol, hostname, port, pathname } = url.parse(text);
  const host = hostname?.includes(":") ? `[${hostname}]` : hostname;
  return { scheme: protocol?.slice(0, -1), host, port, path: pathname };
};
