// The Node.js workers of urldiff. The one argument names the API.
"use strict";

const legacy = require("url");

const { importPackage } = require("./packages.cjs");
const { SKIP, serve } = require("./protocol.cjs");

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

const SETTING = /^(href|protocol|username|password|host|hostname|port|pathname|search|hash)=(.*)$/s;

function changed(setting, base) {
  const [, name, value] = SETTING.exec(setting) ?? [];
  return name ? translateStandard(Object.assign(new URL(base), { [name]: value })) : SKIP;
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
      set: changed,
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
    const { exports: qs, version } = importPackage("qs");
    return {
      version,
      fields: "nested",
      operations: { query: (query) => ({ nested: JSON.stringify(qs.parse(query)) }) },
    };
  },
};

serve(APIS[process.argv[2]]());
