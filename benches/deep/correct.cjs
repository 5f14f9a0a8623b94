// A parser of RFC 3986's URI-reference. It validates every component and normalizes nothing.
"use strict";

const SCHEME = /^[A-Za-z][A-Za-z0-9+.-]*$/;
const REG_NAME = /^[\w.~!$&'()*+,;=%-]*$/;
const USERINFO = /^[\w.~!$&'()*+,;=%:-]*$/;
const PORT = /^[0-9]*$/;
const PATH = /^[\w.~!$&'()*+,;=%:@/-]*$/;
const QUERY = /^[\w.~!$&'()*+,;=%:@/?-]*$/;
const BROKEN_ESCAPE = /%(?![0-9A-Fa-f]{2})/;
const DEC_OCTET = /^(?:[1-9]?[0-9]|1[0-9]{2}|2[0-4][0-9]|25[0-5])$/;
const H16 = /^[0-9A-Fa-f]{1,4}$/;
const IPV_FUTURE = /^[vV][0-9A-Fa-f]+\.[\w.~!$&'()*+,;=:-]+$/;

// What is before the first delimiter, and what is after it if there is one.
function cut(text, delimiter) {
  const at = text.indexOf(delimiter);
  return at < 0 ? [text, null] : [text.slice(0, at), text.slice(at + delimiter.length)];
}

// *( allowed / pct-encoded )
function isEncoded(text, allowed) {
  return allowed.test(text) && !BROKEN_ESCAPE.test(text);
}

function isIpv4Address(text) {
  const octets = text.split(".");
  return octets.length === 4 && octets.every((octet) => DEC_OCTET.test(octet));
}

function isIpv6Address(text) {
  const last = text.lastIndexOf(":") + 1;
  // An IPv4 address stands for two groups.
  const [left, right] = cut(isIpv4Address(text.slice(last)) ? text.slice(0, last) + "0:0" : text, "::");
  const groups = [left, right].flatMap((side) => (side ? side.split(":") : []));
  const fits = right === null ? groups.length === 8 : groups.length <= 7;
  return fits && groups.every((group) => H16.test(group));
}

function isHost(text) {
  if (text.startsWith("[") && text.endsWith("]")) {
    const literal = text.slice(1, -1);
    return isIpv6Address(literal) || IPV_FUTURE.test(literal);
  }
  return isEncoded(text, REG_NAME);
}

function splitAuthority(text) {
  const at = text.lastIndexOf("@");
  const userinfo = at < 0 ? null : text.slice(0, at);
  const rest = text.slice(at + 1);
  const colon = rest.lastIndexOf(":");
  if (colon > rest.lastIndexOf("]")) return [userinfo, rest.slice(0, colon), rest.slice(colon + 1)];
  return [userinfo, rest, null];
}

// The components, with null for an absent one. Throws if the text is invalid.
function parse(text) {
  let [scheme, userinfo, host, port] = [null, null, null, null];
  let [rest, fragment] = cut(text, "#");
  let [path, query] = cut(rest, "?");
  const [first, afterColon] = cut(path, ":");
  if (afterColon !== null && !first.includes("/")) [scheme, path] = [first, afterColon];
  if (path.startsWith("//")) {
    const [authority] = cut(path.slice(2), "/");
    path = path.slice(2 + authority.length);
    [userinfo, host, port] = splitAuthority(authority);
  }

  if (scheme !== null && !SCHEME.test(scheme)) throw new Error("invalid scheme");
  if (userinfo !== null && !isEncoded(userinfo, USERINFO)) throw new Error("invalid userinfo");
  if (host !== null && !isHost(host)) throw new Error("invalid host");
  if (port !== null && !PORT.test(port)) throw new Error("invalid port");
  if (!isEncoded(path, PATH)) throw new Error("invalid path");
  if (query !== null && !isEncoded(query, QUERY)) throw new Error("invalid query");
  if (fragment !== null && !isEncoded(fragment, QUERY)) throw new Error("invalid fragment");

  // A fault is planted here.

  return { scheme, userinfo, host, port, path, query, fragment };
}

module.exports = { parse };
