// A network in memory. One hook at the socket serves every HTTP library, and notes each look-up, dial and reply.
"use strict";

const dns = require("dns");
const net = require("net");
const tls = require("tls");

const { PUBLIC_ADDRESS, addressInTable, resolveWith } = require("./offline.cjs");

const failure = (code) => Object.assign(new Error(`connect ${code}`), { code, syscall: "connect" });

class Network {
  // Each public name has an address of its own, so that a dial tells the name even from a cache.
  addresses = new Map();
  names = new Map();

  constructor() {
    this.begin({});
  }

  // The script says what is unusual in one fetch: the answers for a name, and the redirects.
  begin(script) {
    this.script = { answers: [], redirects: [], ...script };
    this.steps = [];
  }

  lookUp(name) {
    const { answers } = this.script;
    let addresses;
    if (answers.length > 0 && name.toLowerCase().replace(/\.$/, "") === this.script.name) {
      addresses = answers.length > 1 ? answers.shift() : answers[0];
    } else {
      addresses = this.usualAnswer(name);
    }
    if (addresses[0] !== name) this.steps.push({ step: "look-up", name, addresses });
    return addresses;
  }

  usualAnswer(name) {
    const address = addressInTable(name);
    if (address !== PUBLIC_ADDRESS || name === address) return address ? [address] : [];
    if (!this.addresses.has(name)) {
      const bytes = Buffer.from(PUBLIC_ADDRESS.split("."));
      bytes.writeUInt32BE(bytes.readUInt32BE() + this.addresses.size);
      this.addresses.set(name, bytes.join("."));
      this.names.set(bytes.join("."), name);
    }
    return [this.addresses.get(name)];
  }

  // Whether the other side takes the call.
  dial(address, port) {
    const name = this.steps.findLast((step) => step.addresses?.includes(address))?.name ?? this.names.get(address);
    const refused = address === this.script.refusing;
    this.steps.push({ step: "dial", address, port, name, refused });
    return !refused;
  }

  reply(request) {
    const location = this.script.redirects.shift() ?? "";
    const status = location ? this.script.status : 200;
    this.steps.push({ step: "reply", status, location });
    const header = location ? `Location: ${location}` : "Content-Type: text/html";
    const body = request.startsWith("HEAD ") ? "" : "{}";
    return `HTTP/1.1 ${status} -\r\n${header}\r\nContent-Length: 2\r\nConnection: close\r\n\r\n${body}`;
  }

  noteEscape(what) {
    this.steps.push({ step: "escape", what });
  }
}

// The forms of `connect`: (options, listener), (port, host, listener), and either in an array.
function optionsOf(values) {
  const all = Array.isArray(values[0]) ? values[0] : values;
  const [port, host] = all.filter((value) => typeof value === "number" || typeof value === "string");
  const options = { port, host, ...all.find((value) => typeof value === "object") };
  return [options, all.find((value) => typeof value === "function")];
}

// The socket stays a stream with no handle, and gets its reply when it first writes.
function serveInMemory(socket, network) {
  let hasReplied = false;
  socket._read = () => {};
  socket._writev = null;
  socket._final = (done) => done();
  socket._write = function write(chunk, encoding, done) {
    if (socket.connecting) return socket.once("connect", () => write(chunk, encoding, done));
    if (!hasReplied && chunk.length > 0) {
      hasReplied = true;
      const reply = network.reply(String(chunk));
      setImmediate(() => socket.destroyed || (socket.push(reply), socket.push(null)));
    }
    return done();
  };
}

// As Node.js does it: an address is not looked up, a listener may veto an answer, and each answer is tried in turn.
function connect(socket, options, network) {
  const [host, port] = [options.host || "localhost", Number(options.port)];
  if (options.path) network.noteEscape("connects to a local socket");
  if (options.path || !Number.isInteger(port) || port < 0 || port > 65535) throw failure("ERR_SOCKET_BAD_PORT");
  socket.connecting = true;
  serveInMemory(socket, network);
  const dial = (addresses) => {
    if (socket.destroyed) return;
    const isBlocked = (address) => options.blockList?.check(address, `ipv${net.isIP(address)}`);
    const address = addresses.find((it) => net.isIP(it) && !isBlocked(it) && network.dial(it, port));
    if (!address) return void socket.destroy(failure("ECONNREFUSED"));
    Object.assign(socket, { connecting: false, _peername: { address, port, family: `IPv${net.isIP(address)}` } });
    socket.emit("connect");
    socket.emit("ready");
  };
  if (net.isIP(host)) return void process.nextTick(dial, [host]);
  const all = !options.family && (options.autoSelectFamily ?? net.getDefaultAutoSelectFamily?.());
  (options.lookup ?? dns.lookup)(host, { family: options.family, all }, (error, answer) =>
    process.nextTick(() => {
      if (error) return void socket.destroy(error);
      const addresses = Array.isArray(answer) ? answer.map(({ address }) => address) : [answer];
      for (const address of addresses) socket.emit("lookup", null, address, net.isIP(address), host);
      dial(addresses);
    }),
  );
}

function install(network) {
  net.Socket.prototype.connect = function (...values) {
    const [options, listener] = optionsOf(values);
    if (listener) this.once("connect", listener);
    connect(this, options, network);
    return this;
  };
  // There is nothing to hide in memory, and every certificate fits.
  tls.connect = (...values) => {
    const [options, listener] = optionsOf(values);
    const socket = options.socket ?? new net.Socket().connect(options);
    Object.assign(socket, { encrypted: true, authorized: true, getPeerCertificate: () => ({}) });
    if (listener) socket.once("secureConnect", listener);
    const secure = () => socket.emit("secureConnect");
    if (socket.connecting) socket.once("connect", secure);
    else process.nextTick(secure);
    return socket;
  };
  resolveWith((name) => network.lookUp(name));
}

module.exports = { Network, install };
