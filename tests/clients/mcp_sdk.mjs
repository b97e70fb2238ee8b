// The official clients of both kinds of revision list and call every tool.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { Client as NewClient } from "@modelcontextprotocol/client";
import { StdioClientTransport as NewTransport } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const calls = [
  ["search", { query: "connection pool" }, /89a489d2 #\d+/],
  ["expand", { session: "89a489d2", around: 3 }, /#3 .*◀/],
  ["outline", { session: "89a489d2" }, /\n1 .* prompt: /],
  ["task", { action: "add", title: "Bound the pool" }, /Added task 1/],
  ["fact", { text: "it leaks", task: 1, kind: "blocker" }, /open blocker/],
  ["affected", {}, /pool.test.js/],
  ["profile", { run: "89a489d2" }, /provider \d+%/],
  ["blame", { path: "pool.test.js" }, /pool.test.js/],
  ["sessions", { limit: 100 }, /89a489d2/],
  ["handoff", {}, /Goal/],
  ["why", { path: "src/orders/export.ts" }, /CSV order export/],
  ["fix", { error: "timeout exceeded when trying to connect" }, /edited {2}src\/orders\/export.ts/],
  ["query", { text: "MATCH (t:Task) RETURN t.title" }, /Bound the pool/],
  ["board", {}, /Bound the pool · it leaks/],
];

async function exercise(client, Transport) {
  const home = mkdtempSync(join(tmpdir(), "annals-mcp-"));
  try {
    cpSync(new URL("../../examples/demo/home", import.meta.url), home, { recursive: true });
    writeFileSync(join(home, "pool.test.js"), "// No agent wrote this.\n");
    const args = ["mcp", "--all-workspaces"];
    const server = { command: process.argv[2], args, cwd: home, env: { HOME: home } };
    await client.connect(new Transport(server));
    const { tools } = await client.listTools();
    assert.deepEqual(tools.map((tool) => tool.name).sort(), calls.map(([name]) => name).sort());
    for (const [name, given, expected] of calls) {
      const result = await client.callTool({ name, arguments: given });
      assert.equal(result.isError, false, result.content[0].text);
      assert.match(result.content[0].text, expected);
    }
    const refusal = await client.callTool({ name: "task", arguments: { action: "accept", id: 1 } });
    assert.equal(refusal.isError, true);
  } finally {
    await client.close();
    rmSync(home, { recursive: true });
  }
}

// Another project is open to the tools just while the client names it as a root.
async function exerciseRoots(client, Transport, request, announce) {
  const home = mkdtempSync(join(tmpdir(), "annals-mcp-"));
  try {
    const other = join(home, "other prøject");
    mkdirSync(other);
    let roots = [];
    client.setRequestHandler(request, () => ({ roots }));
    await client.connect(new Transport({ command: process.argv[2], args: ["mcp"], cwd: home, env: { HOME: home } }));
    for (const isNamed of [false, true, false]) {
      roots = [{ uri: pathToFileURL(isNamed ? other : home).href }];
      await announce();
      const result = await client.callTool({ name: "board", arguments: { workspace: other } });
      assert.equal(result.isError, !isNamed, result.content[0].text);
    }
  } finally {
    await client.close();
    rmSync(home, { recursive: true });
  }
}

const about = { name: "annals-test", version: "1" };
await exercise(new Client(about), StdioClientTransport);
await exercise(new NewClient(about, { versionNegotiation: { mode: { pin: "2026-07-28" } } }), NewTransport);

const capabilities = { roots: { listChanged: true } };
const older = new Client(about, { capabilities });
await exerciseRoots(older, StdioClientTransport, ListRootsRequestSchema, () => older.sendRootsListChanged());
const newer = new NewClient(about, { capabilities, versionNegotiation: { mode: { pin: "2026-07-28" } } });
await exerciseRoots(newer, NewTransport, "roots/list", () => {});
