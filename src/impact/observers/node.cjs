// Reports which JavaScript test files ran and failed and, for a record, what each of them used.
// Annals has every Node.js process of a run load it. It acts only in those that run tests.
"use strict";

const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");
const threads = require("node:worker_threads");

const reports = process.env.ANNALS_REPORTS ?? "";
const recordedFolder = process.env.ANNALS_RECORDS ?? "";
// A test may replace any of these.
const { writeFileSync, renameSync, realpathSync } = fs;
const { stringify } = JSON;

/** @type {import("./node_tracer.cjs") | undefined} */
let tracer;
let reportCount = 0;
const isOwnProcess = Boolean(process.env.NODE_TEST_CONTEXT && process.argv[1]);

function beginTests() {
  // What a test starts is part of that test, and reports nothing itself.
  delete process.env.ANNALS_REPORTS;
  if (recordedFolder) tracer ??= new (require("./node_tracer.cjs"))(recordedFolder);
}

/** @param {Map<string, boolean>} failures By each test file that ran since the last report. */
function report(failures) {
  const usage = tracer?.take();
  // Any other runner's main process also loads packages, such as compilers, for its tests.
  if (usage && !isOwnProcess) Reflect.deleteProperty(usage, "packages");
  const entries = [...failures].map(([test, failed]) => ({ ...usage, test: realpathSync(test), failed }));
  const draft = path.join(reports, `node-${process.pid}-${threads.threadId}-${reportCount++}`);
  writeFileSync(draft, stringify(entries));
  renameSync(draft, `${draft}.json`);
}

// Node's own runner, and those built on it, give each file a process.
function watchTestProcess() {
  const test = process.argv[1];
  beginTests();
  // Listeners that the test adds may still fail it.
  process.once("beforeExit", () => process.removeListener("exit", end).on("exit", end));
  process.on("exit", end);
  /** @param {number} code */
  function end(code) {
    report(new Map([[test, Boolean(code || process.exitCode)]]));
  }
}

// A worker tells the main process when it has run its files.
function watchVitestWorker() {
  let isWatching = false;
  /** @type {unknown} */
  let reported;
  const state = () => Reflect.get(globalThis, "__vitest_worker__");
  /** @param {any} message */
  function onMessage(message) {
    if (!isWatching && state()) {
      isWatching = true;
      beginTests();
    }
    // Before version 4, it answers as a task of tinypool.
    const hasEnded = message?.type === "testfileFinished" || message?.taskId !== undefined;
    if (!isWatching || !hasEnded || state() === reported) return;
    reported = state();
    const files = state().ctx.files.map((/** @type {any} */ file) => file.filepath ?? file);
    // Without isolation, a module's top level ran for an earlier file.
    if (reportCount > 0 || state().config.isolate === false) tracer?.giveUp();
    report(new Map(files.map((/** @type {string} */ file) => [file, false])));
  }
  /** @type {[any, string]} */
  const [owner, method] = threads.isMainThread ? [process, "send"] : [threads.MessagePort.prototype, "postMessage"];
  const send = owner[method];
  owner[method] = function (/** @type {any[]} */ ...parts) {
    onMessage(parts[0]);
    return send.apply(this, parts);
  };
}

/** Jest gives each file fresh modules, in a process that runs many. @param {any} runFile */
function watchedJestRunner(runFile) {
  beginTests();
  return async (/** @type {any[]} */ ...parts) => {
    const test = parts[4];
    let failed = true;
    try {
      const result = await runFile(...parts);
      failed = result.numFailingTests > 0 || Boolean(result.testExecError);
      return result;
    } finally {
      report(new Map([[test, failed]]));
    }
  };
}

/** Mocha runs its files in one process. For a record, Annals gives it one. @param {any} Runner */
function watchMocha(Runner) {
  beginTests();
  /** @type {Map<string, boolean>} */
  const failures = new Map();
  const emit = Runner.prototype.emit;
  Runner.prototype.emit = function (/** @type {string} */ event, /** @type {any[]} */ ...parts) {
    const file = parts[0]?.file ?? parts[0]?.parent?.file;
    if (file && (event === "test" || event === "fail")) failures.set(file, failures.get(file) || event === "fail");
    return emit.call(this, event, ...parts);
  };
  process.on("exit", () => report(failures));
}

function watchRunnersLoad() {
  /** @type {any} */
  const loaders = Reflect.get(Module, "_extensions");
  const load = loaders[".js"];
  loaders[".js"] = function (/** @type {any} */ module, /** @type {string} */ file) {
    load.call(this, module, file);
    if (file.endsWith("/mocha/lib/runner.js")) watchMocha(module.exports);
    if (!/\/jest-circus\/(build\/)?runner\.js$/.test(file) || isJestWatched) return;
    isJestWatched = true;
    module.exports = watchedJestRunner(module.exports.default ?? module.exports);
  };
  let isJestWatched = false;
}

if (reports) {
  if (isOwnProcess) {
    if (threads.isMainThread) watchTestProcess();
  } else if (process.env.VITEST && (process.send || !threads.isMainThread)) {
    watchVitestWorker();
  } else {
    watchRunnersLoad();
  }
}
