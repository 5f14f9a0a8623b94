// Says which lines and branches of the subject a request runs, by V8's own block coverage.
"use strict";

const fs = require("fs");
const path = require("path");
const { fileURLToPath } = require("url");

// The rest of Node.js is plumbing. `URL` is C++, and has no lines to show.
const URL_MODULES = ["node:url"];

let session;
let scriptUrls;

function post(method, parameters) {
  if (!session) (session = new (require("inspector").Session)()).connect();
  let reply;
  session.post(method, parameters, (error, result) => (reply = { error, result }));
  if (reply.error) throw reply.error;
  return reply.result;
}

// While tracing it stays on, as V8 drops its block counters when the debugger goes.
function startDebugger() {
  if (scriptUrls) return;
  scriptUrls = [];
  post("Profiler.enable");
  session.on("Debugger.scriptParsed", ({ params }) => scriptUrls.push(params.url));
  post("Debugger.enable");
  post("Debugger.setSkipAllPauses", { skip: true });
}

// The user's own files get a relative name, which tells them from libraries.
function nameOf(url) {
  if (URL_MODULES.includes(url)) return url;
  const file = url.startsWith("file:") ? fileURLToPath(url) : url;
  if (!path.isAbsolute(file) || path.dirname(file) === __dirname) return null;
  return file.includes("node_modules") ? file : path.relative(process.cwd(), file);
}

// The name of each file of the subject that has been loaded, by `require` or by `import`.
function loadedFiles() {
  const wasOn = Boolean(scriptUrls);
  startDebugger();
  if (!wasOn) post("Debugger.disable");
  return [...new Set(scriptUrls.filter((url) => !url.startsWith("node:")).map(nameOf).filter(Boolean))];
}

const inHex = (text) => Buffer.from(text).toString("hex");

class Script {
  constructor(name, scriptId) {
    this.name = name;
    this.text = post("Debugger.getScriptSource", { scriptId }).scriptSource;
    // V8 merges ranges that ran equally often, so they differ from run to run. The starts of words stay put.
    this.points = [];
    let start = 0;
    this.text.split("\n").forEach((text, index) => {
      const words = /^\s*(\/\/|\/?\*)/.test(text) ? [] : text.matchAll(/\w+/g);
      for (const word of words) this.points.push({ script: this, offset: start + word.index, line: index + 1 });
      start += text.length + 1;
    });
    this.hasRun = new Uint8Array(this.text.length);
    this.functions = new Map();
  }

  // Outer functions and ranges come first, so inner ones paint over them.
  unreported(functions) {
    this.hasRun.fill(0);
    for (const { ranges } of functions) {
      for (const { startOffset, endOffset, count } of ranges) this.hasRun.fill(count > 0, startOffset, endOffset);
    }
    this.note(functions);
    return this.points.filter((point) => this.hasRun[point.offset] && !point.isReported);
  }

  note(functions) {
    for (const { ranges } of functions) {
      const { startOffset, endOffset, count } = ranges[0];
      const key = `${startOffset}-${endOffset}`;
      const isEntered = this.functions.get(key)?.isEntered || count > 0;
      this.functions.set(key, { startOffset, endOffset, isEntered });
    }
  }

  linesOfEnteredFunctions() {
    const counts = new Uint8Array(this.text.length);
    const outerFirst = [...this.functions.values()].sort((a, b) => a.startOffset - b.startOffset || b.endOffset - a.endOffset);
    for (const { startOffset, endOffset, isEntered } of outerFirst) counts.fill(isEntered, startOffset, endOffset);
    return [...new Set(this.points.filter((point) => counts[point.offset]).map((point) => point.line))];
  }
}

// It must be made before the subject is loaded: V8 counts blocks only in what it compiles later.
class Tracer {
  constructor() {
    startDebugger();
    post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
    this.scripts = new Map();
  }

  // Leaves out what ran while the subject was loaded.
  begin() {
    post("Profiler.takePreciseCoverage");
  }

  unreported() {
    return post("Profiler.takePreciseCoverage").result.flatMap(({ scriptId, url, functions }) => {
      if (!this.scripts.has(scriptId)) this.scripts.set(scriptId, nameOf(url) && new Script(nameOf(url), scriptId));
      return this.scripts.get(scriptId)?.unreported(functions) ?? [];
    });
  }

  // To read the counters costs as much as hundreds of requests. So all are run, and halved only if there is news.
  async trace(requests, run) {
    this.begin();
    for (const request of requests) {
      const reply = run(request);
      if (typeof reply !== "string") await reply;
    }
    const news = this.unreported();
    let replies = requests.map(() => "ok");
    if (news.length > 0 && requests.length > 1) {
      const half = requests.length >> 1;
      replies = [...(await this.trace(requests.slice(0, half), run)), ...(await this.trace(requests.slice(half), run))];
    }
    // What is left after halving ran only once, as code that fills a cache does.
    for (const point of news.filter((point) => !point.isReported)) {
      point.isReported = true;
      replies[0] += ` ${inHex(point.script.name)}:${point.line}.${point.offset}`;
    }
    return replies;
  }

  answer(request) {
    const [verb, word] = request.split(" ");
    const scripts = [...this.scripts.values()].filter(Boolean);
    if (verb === "files") return ["ok", ...loadedFiles().filter((name) => !path.isAbsolute(name)).map(inHex)].join(" ");
    if (verb === "source") {
      const name = Buffer.from(word, "hex").toString();
      const script = scripts.find((script) => script.name === name);
      return `ok ${inHex(script?.text ?? fs.readFileSync(name, "utf8"))} ${script?.linesOfEnteredFunctions() ?? ""}`;
    }
    for (const script of scripts) for (const point of script.points) point.isReported = false;
    return "ok";
  }
}

module.exports = { Tracer, loadedFiles };
