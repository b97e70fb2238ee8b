// The page on a team's server, which here is a PostgreSQL of the test's own.
import { execFileSync } from "node:child_process";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { open, press, sees, seesMark } from "./browser.mjs";
import { call, result, Served } from "./served.mjs";

const folder = mkdtempSync(join(tmpdir(), "annals-postgres-"));
const programs = execFileSync("pg_config", ["--bindir"], { encoding: "utf8" }).trim();

function postgres(program, ...words) {
  // It refuses to run as root.
  const demoted = process.getuid() === 0 ? ["setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"] : [];
  const [first, ...rest] = [...demoted, join(programs, program), ...words];
  execFileSync(first, rest, { cwd: folder, env: { HOME: folder, PATH: process.env.PATH }, stdio: "ignore" });
}

chmodSync(folder, 0o777);
postgres("initdb", "--pgdata=data", "--username=owner", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync");
postgres("pg_ctl", "start", "--pgdata=data", "--log=log", `--options=-h '' -k ${folder} -c fsync=off`);
const url = `postgresql://owner@/postgres?host=${folder}`;
const [author, reader] = [new Served("--db", url), new Served("--db", url)];
after(async () => {
  await Promise.all([author.stop(), reader.stop()]);
  postgres("pg_ctl", "stop", "--pgdata=data", "--mode=immediate");
  rmSync(folder, { recursive: true, force: true });
});

function push(messages) {
  author.log("theirs", messages, { start: Date.now() });
  author.run("team", "push", "--yes");
}

for (const machine of [author, reader]) {
  machine.git("init", "--quiet");
  machine.git("remote", "add", "origin", "https://example.org/team/shop.git");
  machine.write("pool.js", "export const size = fromSettings();\n");
  machine.git("add", ".");
  machine.git("commit", "--quiet", "--message=Start");
}
author.run("team", "init");
push([
  ["user", "Size the pelican pool"],
  ["assistant", [call("w", "Write", { file_path: `${author.project}/pool.js`, content: "export const size = fromSettings();\n" })], { model: "claude-sonnet-4-5", usage: { input_tokens: 5000, output_tokens: 70 } }],
  ["user", [result("w", "Written")]],
]);
await reader.start();

test("a teammate's session is searched, read and followed as it is pushed", async (context) => {
  const page = await open(context, reader.at("search?query=pelican"));
  await page.locator("a[data-stop]").click();
  await seesMark(page, "pelican");
  await sees(page, ".added", "fromSettings");
  push([["assistant", "It is sized now"]]);
  await sees(page, ".reply", "It is sized now");
  await page.getByLabel("Find in this session").fill("sized");
  await seesMark(page, "sized");
});

test("the other views answer from the server", async (context) => {
  const page = await open(context, reader.url);
  await sees(page, ".rows", "Size the pelican pool");
  for (const [address, selector, text] of [
    ["why?path=pool.js", ".margin", "Size the pelican pool"],
    ["usage", "td", "5,000"],
    ["profile/theirs", ".figures", "70"],
    ["query", "td", "pool.js"],
    ["search?project=*", ".rows", "Size the pelican pool"],
  ]) {
    await page.goto(reader.at(address));
    await sees(page, selector, text);
  }
});

test("a teammate's task is judged", async (context) => {
  for (const words of [["task", "add", "Shared work"], ["task", "claim", "1"], ["fact", "add", "It works", "--task", "1"], ["task", "submit", "1"]])
    author.run(...words, "--actor", "agent");
  const page = await open(context, reader.at("board/1"));
  await sees(page, "[aria-label=Evidence]", "It works");
  await press(page, "Accept");
  await sees(page, "[aria-label=Done]", "Shared work");
});
