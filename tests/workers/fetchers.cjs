// Fetchers on two libraries. `twice` looks the name up again, `first_hop` trusts redirects, `pinned` is right.
"use strict";

const { lookup } = require("dns/promises");
const { BlockList } = require("net");

const special = new BlockList();
const RANGES = `0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24
  192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3 168.63.129.16/32`;
for (const [address, bits] of RANGES.split(/\s+/).map((range) => range.split("/"))) special.addSubnet(address, Number(bits));

async function checked(text) {
  const url = new URL(text);
  if (!["http:", "https:"].includes(url.protocol) || url.port) throw new Error("not a plain web address");
  const answers = await lookup(url.hostname, { all: true, family: 4 });
  if (answers.some(({ address }) => special.check(address))) throw new Error("not public");
  url.hostname = answers[0].address;
  return url.href;
}

const CLIENTS = {
  fetch: async (url, follows) => (await fetch(url, { redirect: follows ? "follow" : "manual" })).headers.get("location"),
  axios: async (url, follows) =>
    (await require("axios").get(url, { maxRedirects: follows ? 5 : 0, validateStatus: null })).headers.location,
};

for (const [name, get] of Object.entries(CLIENTS)) {
  exports[`${name}_twice`] = async (url) => (await checked(url), get(new URL(url).href, false));
  exports[`${name}_first_hop`] = async (url) => get(await checked(url), true);
  exports[`${name}_pinned`] = async (url) => {
    for (let hop = 0; hop < 6; hop++) {
      const location = await get(await checked(url), false);
      if (!location) return;
      url = new URL(location, url).href;
    }
  };
}
