// A check for urldiff to audit. Put your own in its place.
"use strict";

// false or a throw denies the URL. To hand on another URL, return that.
exports.check = (text) => {
  const { protocol, hostname } = require("url").parse(text);
  return protocol === "https:" && hostname === "a.example";
};
