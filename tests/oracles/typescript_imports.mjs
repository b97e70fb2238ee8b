// Compares the scanner with TypeScript's parser: typescript_imports.mjs PRINT_IMPORTS FOLDER...
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import ts from "typescript";

function scriptsIn(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return scriptsIn(path);
    return entry.isFile() && /\.([cm]?[jt]s|[jt]sx)$/.test(path) ? [path] : [];
  });
}

// The node of its specifier, and whether only types are imported.
function importIn(node, loaders) {
  if (ts.isImportDeclaration(node)) return [node.moduleSpecifier, node.importClause?.isTypeOnly];
  if (ts.isExportDeclaration(node)) return [node.moduleSpecifier, node.isTypeOnly];
  if (ts.isExternalModuleReference(node)) return [node.expression, node.parent.isTypeOnly];
  if (ts.isImportTypeNode(node)) return [node.argument.literal, node.isTypeOf];
  if (!ts.isCallExpression(node)) return [];
  const loads = /^(import|(module\.)?require|jest\.requireActual|vi\.importActual)$/;
  const callee = node.expression.getWidth() < 80 ? node.expression.getText() : "";
  const isLoader = loaders.includes(callee) || /^(\w+\.)?createRequire\([^()]*\)$/.test(callee);
  return isLoader || loads.test(callee) ? [node.arguments[0]] : [];
}

function importsOf(file) {
  const found = new Set();
  const made = file.text.matchAll(/\b([\w$]+) = (?:\/\*.{0,30}\*\/ )?(?:\w+\.)?createRequire\(/g);
  const loaders = [...made].map((match) => match[1]);
  for (const nodes = [file]; nodes.length > 0; ) {
    const node = nodes.pop();
    const [specifier, isType] = importIn(node, loaders);
    if (specifier && ts.isStringLiteralLike(specifier)) {
      found.add((isType ? "type " : "") + specifier.text);
    }
    ts.forEachChild(node, (child) => void nodes.push(child));
  }
  return found;
}

const [program, ...folders] = process.argv.slice(2);
const paths = folders.flatMap(scriptsIn);
const options = { input: paths.join("\n"), encoding: "utf8", maxBuffer: 1 << 30 };
const lines = execFileSync(program, options).split("\n");
let compared = 0;
let different = 0;
paths.forEach((path, at) => {
  const file = ts.createSourceFile(path, readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true);
  if (file.parseDiagnostics.length > 0) return;
  const theirs = importsOf(file);
  const ours = new Set(lines[at].split("\t").slice(0, -1));
  const missing = [...theirs].filter((name) => !ours.has(name));
  const extra = [...ours].filter((name) => !theirs.has(name));
  compared += 1;
  if (missing.length + extra.length === 0) return;
  different += 1;
  console.log(path, JSON.stringify({ missing, extra }));
});
console.log(`${different} of ${compared} files differ`);
process.exitCode = different > 0 || compared === 0 ? 1 : 0;
