// Keeps Node.js code off the network. On Linux the kernel refuses its sockets as well.
"use strict";

const dgram = require("dgram");
const dns = require("dns");
const { syncBuiltinESMExports } = require("module");
const net = require("net");

const LOOPBACK = /(^|\.)(localhost|localdomain|ip6-localhost|ip6-loopback)$/;
const PRIVATE = /^intranet\.example$|(^|\.)(internal|local|home\.arpa|metadata|metadata\.goog|metadata\.tencentyun\.com|instance-data)$/;

function refuse() {
  throw new Error("urldiff blocks sockets and look-ups");
}

// `connect` takes the place of every TCP and TLS connection.
function blockSockets(connect = refuse) {
  net.Socket.prototype.connect = connect;
  net.Server.prototype.listen = dgram.Socket.prototype.bind = refuse;
  for (const api of [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype]) {
    const names = Object.getOwnPropertyNames(api).filter((name) => /^(lookup|resolve|reverse)/.test(name));
    for (const name of names) api[name] = refuse;
  }
  syncBuiltinESMExports();
}

function addressInTable(host) {
  if (net.isIPv6(host)) return host;
  const name = URL.canParse(`http://${host}`) && !/[\s/\\?#@:%]/.test(host) && new URL(`http://${host}`).hostname;
  if (!name) throw Object.assign(new Error(`getaddrinfo ENOTFOUND ${host}`), { code: "ENOTFOUND" });
  if (net.isIPv4(name)) return name;
  const plain = name.replace(/\.$/, "");
  if (LOOPBACK.test(plain)) return "127.0.0.1";
  return PRIVATE.test(plain) ? "10.0.0.1" : "1.2.3.4";
}

function resolveByTable() {
  const lookup = async (host, options) => {
    const address = addressInTable(host);
    const answer = { address, family: net.isIP(address) };
    return options?.all ? [answer] : answer;
  };
  const records = (family) => async (host) => [addressInTable(host)].filter((address) => net.isIP(address) === family);
  for (const [name, ask] of Object.entries({ lookup, resolve: records(4), resolve4: records(4), resolve6: records(6) })) {
    dns.promises[name] = ask;
    dns[name] = (...values) => {
      const callback = values.pop();
      const give = (answer) => callback(null, ...(Array.isArray(answer) ? [answer] : [answer.address, answer.family]));
      ask(...values).then(give, callback);
    };
    dns[name][require("util").promisify.custom] = ask;
  }
  syncBuiltinESMExports();
}

module.exports = { blockSockets, resolveByTable };
