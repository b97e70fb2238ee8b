// tsc checks the page against web/src/api/shapes.ts. This checks that file, and the arguments that the
// page sends, against the operations themselves.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import ts from "typescript";

import { Served } from "./served.mjs";

const root = fileURLToPath(new URL("../..", import.meta.url));
const { config } = ts.readConfigFile(`${root}web/tsconfig.json`, ts.sys.readFile);
const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, `${root}web`);
const program = ts.createProgram(fileNames, options);
const checker = program.getTypeChecker();

const demo = await new Served("--demo").start();
after(() => demo.stop());

async function ask(route, values) {
  const { origin, searchParams } = new URL(demo.url);
  const headers = { authorization: `Bearer ${searchParams.get("token")}` };
  return (await fetch(`${origin}/api/${route.split("?")[0]}`, { method: "POST", headers, body: JSON.stringify(values) })).json();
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
  // Of several shapes, the one that names most of the value's members.
  const shared = (shape) => checker.getPropertiesOfType(shape).filter(({ name }) => value?.[name] !== undefined).length;
  const [type] = choices.filter(isStructure).sort((a, b) => shared(b) - shared(a));
  const fits = type && value !== null && typeof value === "object" && Array.isArray(value) === checker.isArrayLikeType(type);
  assert.ok(fits, `${place} is ${JSON.stringify(value)}, and not ${checker.typeToString(declared)}`);
  if (!Array.isArray(value)) return checkObject(value, type, place);
  const items = checker.getTypeArguments(type);
  value.forEach((item, at) => check(item, items[checker.isTupleType(type) ? at : 0], `${place}[${at}]`));
}

// In this order. Together they must show every optional field.
async function sampleRequests() {
  demo.run("sessions"); // The demo imports its recordings only while no path has been named.
  const failure = (id, text) => [
    { kind: "tool_call", tool: "shell", call_id: id, command: "make", text: "make" },
    { kind: "tool_result", call_id: id, failed: true, text },
  ];
  demo.import({ host: "pi", id: "mover" }, [
    { kind: "tool_call", tool: "move", call_id: "c1", edits: [{ kind: "move", path: "a", moved_to: "b" }] },
    ...failure("c2", "A.java:3: error: cannot find symbol\n  symbol: class Cart"),
  ]);
  demo.run("fact", "add", "Go around", "--task", "1", "--kind", "blocker", "--no-run");
  const blocker = (await ask("task/show", { id: 1 })).facts[0].id;
  demo.run("fact", "add", "Done so", "--task", "1", "--resolves", String(blocker), "--no-run");
  demo.run("fact", "add", "long ".repeat(2000));
  const { sessions } = await ask("sessions", {});
  const forEachSession = (request) => sessions.map(({ id }) => request(id));
  return [
    ["status", {}],
    ["workspace/list", {}],
    ["sessions", {}],
    ["search", { query: "pool" }],
    ...forEachSession((session) => ["show", { session }]),
    ["show?numbers", { session: "89a489d2", numbers: true }],
    ["show?html", { session: "89a489d2", html: true }],
    ...["late", "facts", "handoffs"].map((view) => ["board", { view }]),
    ["task/list", { all: true }],
    ...[1, 2, 3, 4].map((id) => ["task/show", { id, all: true }]),
    ...forEachSession((run) => ["profile", { run, target: "1m" }]),
    ["profile?html", { run: "89a489d2", html: true }],
    ["profile?since", { since: "2020-01-01" }],
    ...forEachSession((run) => ["profile/prefix", { run }]),
    ["profile/compare", { run: "89a489d2", vs: "5d1c", varying: "model" }],
    ["usage", { by: "day" }],
    ["affected", { changed: "src/db/pool.ts" }],
    ["why", { path: "src/orders/checkout.ts" }],
    ["blame", { path: "src/orders/checkout.ts" }],
    ["fix", { error: "Error: timeout exceeded when trying to connect" }],
    ["fix", { error: "A.java:3: error: cannot find symbol" }],
    ["query", { text: "MATCH (s:Session) RETURN s.host", csv: true }],
    ["graph/schema", {}],
  ];
}

test("every answer has the type that the page declares for it", async () => {
  const shapes = checker.getSymbolAtLocation(program.getSourceFile(`${root}web/src/api/shapes.ts`));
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
    if (ts.isCallExpression(node) && ["ask", "useAnswer"].includes(node.expression.getText()) && ts.isStringLiteral(node.arguments[0])) {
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
