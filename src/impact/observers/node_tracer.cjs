// Records the code and files that a JavaScript test uses, from V8's own block coverage.
"use strict";

const childProcess = require("node:child_process");
const fs = require("node:fs");
const inspector = require("node:inspector");
const Module = require("node:module");
const path = require("node:path");
const { fileURLToPath } = require("node:url");
const threads = require("node:worker_threads");

const { readFileSync } = fs;
const READERS = ["readFile", "open", "createReadStream", "copyFile", "cp"];
const LISTERS = ["readdir", "opendir"];

/** @typedef {[number, number]} Range */

/**
 * @param {any} owner
 * @param {string} name
 * @param {(parts: any[]) => void} action
 */
function before(owner, name, action) {
  if (typeof owner[name] !== "function") return;
  owner[name] = new Proxy(owner[name], {
    apply(target, self, parts) {
      action(parts);
      return Reflect.apply(target, self, parts);
    },
    construct(target, parts, derived) {
      action(parts);
      return Reflect.construct(target, parts, derived);
    },
  });
}

/** @param {unknown} name @returns {string} Empty if it is no path. */
function pathOf(name) {
  const text = typeof name === "string" || name instanceof URL || Buffer.isBuffer(name) ? String(name) : "";
  try {
    return text.startsWith("file:") ? fileURLToPath(text) : text && path.resolve(text);
  } catch {
    return "";
  }
}

/** @param {string} text @returns {number[]} */
function lineStartsOf(text) {
  const starts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  return starts;
}

/** @param {inspector.Profiler.ScriptCoverage} script @param {boolean} withBlocks @returns {Range[]} */
function skippedIn(script, withBlocks) {
  const ranges = script.functions.flatMap(({ ranges }) => (withBlocks ? ranges : ranges.slice(0, 1)));
  const starts = ranges.filter(({ count }) => count > 0).map(({ startOffset }) => startOffset);
  // A closure can run, though the function that made it ran before the last report.
  return ranges
    .filter(({ count, startOffset, endOffset }) => count === 0 && !starts.some((at) => at > startOffset && at < endOffset))
    .map(({ startOffset, endOffset }) => [startOffset, endOffset]);
}

/**
 * The same ranges in the file on disk. Those that cannot be placed are dropped, and so count as used.
 * @param {Range[]} ranges
 * @param {string} source What ran.
 * @param {string} original
 * @returns {Range[]}
 */
function throughSourceMap(ranges, source, original) {
  const comment = source.slice(source.lastIndexOf("//# sourceMappingURL="));
  const encoded = /^[^,]*base64,([\w+/=]+)/.exec(comment);
  if (!encoded) return [];
  const payload = JSON.parse(Buffer.from(encoded[1], "base64").toString());
  const [mapped] = payload.sourcesContent ?? [];
  if (payload.sources?.length !== 1 || (mapped && mapped !== original)) return [];
  const map = new Module.SourceMap(payload);
  const generatedLines = lineStartsOf(source);
  const originalLines = lineStartsOf(original);
  /** @param {number} offset */
  function place(offset) {
    const line = generatedLines.findLastIndex((start) => start <= offset);
    /** @type {Partial<Module.SourceMapping>} */
    const entry = map.findEntry(line, offset - generatedLines[line]);
    return entry.generatedLine === line ? originalLines[entry.originalLine ?? -1] + (entry.originalColumn ?? 0) : NaN;
  }
  return ranges.flatMap(([start, end]) => {
    const [first, last] = [place(start), place(end - 1)];
    // A function ends in its brace; a range that does not was made up by the compiler.
    const brace = original.indexOf("}", last);
    const endsWell = brace >= 0 && /^[\s;]*$/.test(original.slice(last, brace));
    return first < last && endsWell ? [/** @type {Range} */ ([first, brace + 1])] : [];
  });
}

module.exports = class Tracer {
  /** @param {string} top */
  constructor(top) {
    this.top = top + path.sep;
    /** @type {Set<string>} */
    this.read = new Set();
    /** @type {Set<string>} */
    this.listed = new Set();
    this.isComplete = true;
    this.session = new inspector.Session();
    this.session.connect();
    this.ask("Profiler.enable");
    this.ask("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
    this.watchFiles();
    this.watchProcesses();
    Module.syncBuiltinESMExports();
  }

  /** A session with its own thread answers at once. @param {string} method @param {object} [options] @returns {any} */
  ask(method, options) {
    let answer;
    this.session.post(method, options, (_error, result) => (answer = result));
    return answer;
  }

  giveUp() {
    this.isComplete = false;
  }

  watchFiles() {
    for (const name of [...READERS, ...LISTERS]) {
      const note = (/** @type {any[]} */ [file]) => void (READERS.includes(name) ? this.read : this.listed).add(pathOf(file));
      before(fs, name, note);
      before(fs, `${name}Sync`, note);
      before(fs.promises, name, note);
    }
  }

  watchProcesses() {
    // Loaders of TypeScript start esbuild, which runs none of the project's code.
    const note = (/** @type {any[]} */ [what]) => {
      if (!/node_modules\/@?esbuild/.test(String(what?.file ?? what))) this.giveUp();
    };
    before(childProcess.ChildProcess.prototype, "spawn", note);
    for (const name of ["spawnSync", "execSync", "execFileSync"]) before(childProcess, name, note);
    before(threads, "Worker", note);
  }

  /** @param {inspector.Profiler.ScriptCoverage} script @param {string} file @returns {Range[]} In bytes. */
  skippedBytes(script, file) {
    const original = readFileSync(file, "utf8");
    const { scriptSource } = this.ask("Debugger.getScriptSource", { scriptId: script.scriptId });
    const ranges =
      scriptSource === original
        ? skippedIn(script, true)
        : throughSourceMap(skippedIn(script, false), scriptSource, original);
    if (Buffer.byteLength(original) === original.length) return ranges;
    return ranges.map(([start, end]) => [Buffer.byteLength(original.slice(0, start)), Buffer.byteLength(original.slice(0, end))]);
  }

  /** What was used since the last call. */
  take() {
    /** @type {inspector.Profiler.ScriptCoverage[]} */
    const scripts = this.ask("Profiler.takePreciseCoverage").result;
    const read = new Set(this.read);
    const code = [];
    /** @type {Set<string>} */
    const packages = new Set();
    this.ask("Debugger.enable");
    for (const script of scripts) {
      const file = /^(file:|\/)/.test(script.url) ? pathOf(script.url.replace(/\?.*/, "")) : "";
      for (const [, name] of file.matchAll(/node_modules\/((?:@[^/]+\/)?[^/]+)/g)) packages.add(name);
      if (!file.startsWith(this.top) || file.includes("/node_modules/")) continue;
      read.delete(file); // It was read to be loaded.
      try {
        code.push({ path: file, skipped: this.skippedBytes(script, file) });
      } catch {
        code.push({ path: file });
      }
    }
    this.ask("Debugger.disable");
    const usage = { complete: this.isComplete && code.length > 0, may_run_builds: true, code, packages: [...packages], read: [...read], listed: [...this.listed] };
    this.read.clear();
    this.listed.clear();
    this.isComplete = true;
    return usage;
  }
};
