// tsc checks the page against web/shapes.d.ts. This checks that file, and the arguments that the
// page sends, against the operations themselves.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import ts from "typescript";

import { Served } from "./served.mjs";

const root = fileURLToPath(new URL("../..", import.meta.url));
const { config } = ts.readConfigFile(`${root}tsconfig.json`, ts.sys.readFile);
const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
const program = ts.createProgram(fileNames, options);
const checker = program.getTypeChecker();

const demo = await new Served("--demo").start();
after(() => demo.stop());

async function ask(route, values) {
  const { origin, searchParams } = new URL(demo.url);
  const headers = { authorization: `Bearer ${searchParams.get("token")}` };
  return (await fetch(`${origin}/api/${route}`, { method: "POST", headers, body: JSON.stringify(values) })).json();
}

function fitsPrimitive(value, type) {
  if (type.flags & ts.TypeFlags.Unknown) return true;
  if (type.flags & ts.TypeFlags.Undefined) return value === undefined;
  if (type.flags & ts.TypeFlags.Null) return value === null;
  if (type.flags & ts.TypeFlags.BooleanLike) return typeof value === "boolean";
  if (type.isLiteral()) return value === type.value;
  return typeof value === checker.typeToString(type);
}

const isStructure = (type) => (type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)) !== 0;

// Of each declared field that was met, whether any answer held it. A misspelled optional field
// would otherwise pass.
const isFieldHeld = new Map();

function checkObject(value, type, place) {
  for (const field of checker.getPropertiesOfType(type)) {
    const declaration = field.declarations?.[0] ?? field;
    const isHeld = field.name in value || (isFieldHeld.get(declaration)?.isHeld ?? false);
    isFieldHeld.set(declaration, { isHeld, place: `${place}.${field.name}` });
    check(value[field.name], checker.getTypeOfSymbol(field), `${place}.${field.name}`);
  }
  const ofAnyKey = type.getStringIndexType();
  if (ofAnyKey) for (const [key, member] of Object.entries(value)) check(member, ofAnyKey, `${place}.${key}`);
}

function check(value, declared, place) {
  const choices = declared.isUnion() ? declared.types : [declared];
  if (choices.some((type) => !isStructure(type) && fitsPrimitive(value, type))) return;
  const type = choices.find(isStructure);
  const fits = type && value !== null && typeof value === "object" && Array.isArray(value) === checker.isArrayLikeType(type);
  assert.ok(fits, `${place} is ${JSON.stringify(value)}, and not ${checker.typeToString(declared)}`);
  if (!Array.isArray(value)) return checkObject(value, type, place);
  const items = checker.getTypeArguments(type);
  value.forEach((item, at) => check(item, items[checker.isTupleType(type) ? at : 0], `${place}[${at}]`));
}

// No session of the demo moves a file.
function importMove() {
  const records = [
    { annals: 1, kind: "session", host: "pi", id: "mover", cwd: demo.home },
    { kind: "tool_call", time: "2026-03-14T09:00:00Z", tool: "move", call_id: "c1", text: "", edits: [{ kind: "move", path: "a", moved_to: "b" }] },
  ];
  writeFileSync(`${demo.home}/move.jsonl`, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  demo.run("sessions"); // The demo imports its recordings only while no path has been named.
  demo.run("index", "move.jsonl");
}

// In this order. Together they must show every optional field.
async function sampleRequests() {
  importMove();
  const { sessions } = await ask("sessions", {});
  const forEachSession = (request) => sessions.map(({ id }) => request(id));
  const { task: claimed } = await ask("task/show", { id: 5 });
  await ask("task/submit", { id: claimed.id, actor: claimed.owner });
  return [
    ["sessions", {}],
    ["search", { query: "pool" }],
    ...forEachSession((session) => ["show", { session, full: true }]),
    ["show", { session: sessions[0].id, outline: true }],
    ["board", { view: "late" }],
    ["task/list", { all: true }],
    ...[1, 2, 3, 4].map((id) => ["task/show", { id }]),
    ["task/add", { title: "A task" }],
    ["task/accept", { id: 3, actor: "lead" }],
    ["task/reject", { id: 5, actor: "lead", reason: "Not yet" }],
    ...forEachSession((run) => ["profile", { run }]),
    ...forEachSession((run) => ["profile/prefix", { run }]),
    ["usage", { by: "day" }],
    ["affected", { changed: "src/db/pool.ts" }],
    ["why", { path: "src/orders/checkout.ts" }],
    ["fix", { error: "Error: timeout exceeded when trying to connect" }],
    ["query", { text: "MATCH (s:Session) RETURN s.host" }],
  ];
}

test("every answer has the type that the page declares for it", async () => {
  const shapes = checker.getSymbolAtLocation(program.getSourceFile(`${root}web/shapes.d.ts`));
  const answers = checker.getDeclaredTypeOfSymbol(checker.tryGetMemberInModuleExports("Answers", shapes));
  const requests = await sampleRequests();
  assert.deepEqual(new Set(requests.map(([route]) => route)), new Set(answers.getProperties().map(({ name }) => name)));
  for (const [route, values] of requests) {
    const answer = await ask(route, values);
    assert.equal(answer.error, undefined, `${route}: ${answer.error?.message}`);
    check(answer, checker.getTypeOfSymbol(answers.getProperty(route)), route);
  }
  assert.deepEqual([...isFieldHeld.values()].filter(({ isHeld }) => !isHeld).map(({ place }) => place), []);
});

test("every argument that the page names is a parameter of its operation", async () => {
  const named = [];
  const visit = (node) => {
    if (ts.isCallExpression(node) && node.expression.getText() === "ask") {
      const [route, values] = node.arguments;
      for (const { name } of checker.getTypeAtLocation(values).getProperties()) named.push([route.text, name]);
    }
    ts.forEachChild(node, visit);
  };
  for (const name of fileNames) visit(program.getSourceFile(name));
  assert.ok(named.length > 20);
  for (const [route, name] of named) {
    // Names are checked in order, and the last keeps the operation from running.
    const { error } = await ask(route, { [name]: "1", nonsense: "1" });
    assert.doesNotMatch(error.message, new RegExp(`takes no "${name}"`));
  }
});
