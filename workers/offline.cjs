// Keeps Node.js code off the network. On Linux the kernel refuses its sockets as well.
"use strict";

const dgram = require("dgram");
const dns = require("dns");
const { syncBuiltinESMExports } = require("module");
const net = require("net");
const { promisify } = require("util");

const PUBLIC_ADDRESS = "1.2.3.4";
const LOOPBACK = /(^|\.)(localhost|localdomain|ip6-localhost|ip6-loopback)$/;
const PRIVATE = /^intranet\.example$|(^|\.)(internal|local|home\.arpa|metadata|metadata\.goog|metadata\.tencentyun\.com|instance-data)$/;

const RESOLVERS = [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype];

// `note` hears of each refusal, which the code itself may swallow.
function blockSockets(note = () => {}) {
  const refusal = (what) => () => {
    note(what);
    throw new Error("urldiff blocks sockets and look-ups");
  };
  net.Socket.prototype.connect = net.Server.prototype.listen = refusal("opens a socket of its own");
  dgram.Socket.prototype.bind = refusal("opens a UDP socket");
  for (const api of RESOLVERS) {
    const names = Object.getOwnPropertyNames(api).filter((name) => /^(lookup|resolve|reverse)/.test(name));
    for (const name of names) api[name] = refusal(`calls dns.${name}`);
  }
  syncBuiltinESMExports();
}

function addressInTable(host) {
  if (net.isIPv6(host)) return host;
  const name = URL.canParse(`http://${host}`) && !/[\s/\\?#@:%]/.test(host) && new URL(`http://${host}`).hostname;
  if (!name) return null;
  if (net.isIPv4(name)) return name;
  const plain = name.replace(/\.$/, "");
  if (LOOPBACK.test(plain)) return "127.0.0.1";
  return PRIVATE.test(plain) ? "10.0.0.1" : PUBLIC_ADDRESS;
}

const byTable = (host) => [addressInTable(host)].filter(Boolean);

// `lookUp` gives the addresses of a name.
function resolveWith(lookUp) {
  const addresses = (host, family, code) => {
    const found = lookUp(host).filter((address) => !family || net.isIP(address) === family);
    if (found.length === 0) throw Object.assign(new Error(`${code} ${host}`), { code, hostname: host });
    return found;
  };
  const lookup = async (host, options) => {
    const family = Number(String(options?.family ?? options).replace("IPv", ""));
    const answers = addresses(host, family, "ENOTFOUND").map((address) => ({ address, family: net.isIP(address) }));
    return options?.all ? answers : answers[0];
  };
  const records = (family) => async (host, options) =>
    addresses(host, family, "ENODATA").map((address) => (options?.ttl ? { address, ttl: 0 } : address));
  const resolve = (host, type) => records(type === "AAAA" ? 6 : 4)(host);
  for (const [name, ask] of Object.entries({ lookup, resolve, resolve4: records(4), resolve6: records(6) })) {
    const withCallback = (...values) => {
      const callback = values.pop();
      const give = (answer) => callback(null, ...(Array.isArray(answer) ? [answer] : [answer.address, answer.family]));
      ask(...values).then(give, callback);
    };
    withCallback[promisify.custom] = ask;
    RESOLVERS.forEach((api, place) => (api[name] = place % 2 ? ask : withCallback));
  }
  syncBuiltinESMExports();
}

module.exports = { PUBLIC_ADDRESS, addressInTable, blockSockets, byTable, resolveWith };
