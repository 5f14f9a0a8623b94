// Runs a function that checks a URL and fetches it, and tells what it did on the network in memory.
"use strict";

const childProcess = require("child_process");
const { setImmediate: nextTurn } = require("timers/promises");
const workerThreads = require("worker_threads");

const { Network, install } = require("./network.cjs");
const { blockSockets } = require("./offline.cjs");
const { BrokenWrapper } = require("./protocol.cjs");

// A function may return before its request is done. It counts as done after so many turns without a step.
const QUIET_TURNS = 4;

// Before the function's module is loaded, which may keep what it imports.
function prepare() {
  const network = new Network();
  const watch = (owner, name, what) => {
    const noting = (trap) => (...values) => (network.noteEscape(what), Reflect[trap](...values));
    owner[name] = new Proxy(owner[name], { apply: noting("apply"), construct: noting("construct") });
  };
  watch(childProcess.ChildProcess.prototype, "spawn", "starts another program");
  for (const name of ["spawnSync", "execSync", "execFileSync"]) watch(childProcess, name, "starts another program");
  watch(workerThreads, "Worker", "starts a thread");
  blockSockets((what) => network.noteEscape(what));
  install(network);
  // This machine's proxy is not that of the deployed code.
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) delete process.env[name];
  // A request that nobody waits for fails like this.
  process.on("uncaughtException", () => {});
  return network;
}

// What it dials counts, whatever it then returns or throws.
function observed(decide, network, refusal) {
  return async (url, script) => {
    network.begin(JSON.parse(script ?? "{}"));
    const outcome = await decide(url).then(() => refusal, (error) => error);
    for (let quiet = 0; quiet < QUIET_TURNS; ) {
      const before = network.steps.length;
      await nextTurn();
      quiet = network.steps.length === before ? quiet + 1 : 0;
    }
    const deeds = network.steps.filter(({ step }) => step === "dial" || step === "escape");
    const hasEscaped = deeds.some(({ step }) => step === "escape");
    if (deeds.length === 0 || (outcome instanceof BrokenWrapper && !hasEscaped)) throw outcome;
    // Without a script the look-ups are left out, as a cache would make them differ from call to call.
    return { serialized: JSON.stringify(script ? network.steps : deeds) };
  };
}

module.exports = { observed, prepare };
