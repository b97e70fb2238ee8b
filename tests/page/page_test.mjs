import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";

import { openBrowser, Served } from "./served.mjs";

const markup = `</script><img src=x onerror="window.pwned=1"><script>window.pwned=1</script>`;
const demo = await new Served("--demo").start();
const own = await new Served().start();
const browser = await openBrowser(demo.home);
after(() => Promise.all([browser.close(), own.stop()]).then(() => demo.stop()));

// The test fails on any error in the page, and on any request that leaves its server.
async function open(context, url) {
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
  page.on("request", (sent) => new URL(sent.url()).origin === new URL(url).origin || faults.push(sent.url()));
  context.after(() => page.close().then(() => assert.deepEqual(faults, [])));
  await page.goto(url);
  return page;
}

const sees = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

test("an empty workspace says what to do", async (context) => {
  const page = await open(context, own.url);
  await sees(page, ".empty", "annals --demo serve");
  await page.keyboard.press("2");
  await sees(page, ".empty", "No task yet");
  await page.goto(`${own.url}#/session/missing`);
  await sees(page, "[role=alert]", "no session");
});

test("search answers as one types, keeps its address, and leads to the hit by keys", async (context) => {
  const page = await open(context, demo.url);
  await sees(page, "a.card", "Fix checkout timeouts");
  await page.keyboard.type("/timeout exceeded");
  await sees(page, "mark", "exceeded");
  await page.getByLabel("Agent").selectOption("codex");
  await page.waitForURL(/host=codex/);
  await page.reload();
  await sees(page, "mark", "exceeded");
  assert.equal(await page.locator("a.card .tag", { hasText: "claude" }).count(), 0);
  await page.keyboard.press("j");
  await page.keyboard.press("Enter");
  await sees(page, ".target pre", "timeout exceeded");
  await page.goBack();
  await sees(page, "a.card:focus", "exceeded");
});

test("the reader folds calls, and shows diffs, subagents, compactions and an outline", async (context) => {
  const page = await open(context, `${demo.url}#/session/89a489d2`);
  await sees(page, ".removed", "pool.connect()");
  await sees(page, ".added", "withTransaction");
  await sees(page, ".compaction", "Compacted");
  assert.equal(await page.locator('[data-seq="7"] pre').count(), 0);
  await page.locator('[data-seq="7"] summary').click();
  await sees(page, '[data-seq="7"] pre', "connectionString");
  await page.locator(".outline a.prompt").last().click();
  await sees(page, ".target", "raise max to 50");
  await page.getByRole("link", { name: "subagent", exact: true }).first().click();
  await sees(page, ".prompt", "List every place");
});

test("the board adds, refuses, accepts and rejects, and follows an agent", async (context) => {
  const page = await open(context, `${demo.url}#/board/1`);
  await sees(page, ".detail", "test/checkout-pool.test.ts");
  await sees(page, "section", "cursor open on the replica");
  await sees(page, ".tag", "waits for 3");
  await page.getByLabel("A new task").fill("From the page");
  await page.keyboard.press("Enter");
  await sees(page, "[aria-label=Open]", "From the page");
  demo.run("task", "claim", "7", "--actor", "agent");
  await sees(page, "[aria-label=Claimed]", "From the page");
  demo.run("task", "submit", "7", "--actor", "agent");
  await page.locator("[aria-label=Submitted] a", { hasText: "From the page" }).click();
  await page.getByRole("button", { name: "Accept" }).click();
  await sees(page, "[role=alert]", "no evidence");
  await page.getByLabel("Why it goes back").fill("Show it");
  await page.keyboard.press("Enter");
  await sees(page, "[aria-label=Open]", "rejected");
  await page.goto(`${demo.url}#/board/3`);
  await sees(page, "h1", "Alert before");
  await page.getByRole("button", { name: "Accept" }).click();
  await sees(page, "[aria-label=Done]", "Alert before");
});

test("profiles and usage are drawn", async (context) => {
  const page = await open(context, `${demo.url}#/profile/89a489d2`);
  await sees(page, ".figures", "9 min 59 s");
  await sees(page, ".bars", "339 tokens, 2 turns");
  assert.equal(await page.locator(".strip > div").count(), 120);
  assert.equal(await page.locator("[title^='turn 2:']").getAttribute("title"), "turn 2: 11.3K cached, 523 not cached");
  await page.goto(`${demo.url}#/profile/5d1c`);
  await sees(page, ".pair .removed", "09:00:04");
  await sees(page, ".pair .added", "09:00:19");
  await page.keyboard.press("6");
  await page.locator("[title^='2026-10-06: 227.1K']").waitFor();
  await page.getByLabel("Group").selectOption("host");
  await sees(page, "td", "codex");
});

test("tests, why, fix and the query box answer", async (context) => {
  const page = await open(context, `${demo.url}#/tests`);
  await sees(page, "h1", "2 of 4 test files");
  await page.getByRole("link", { name: "src/orders/checkout.ts" }).click();
  await sees(page, "a.card", "Checkout starts returning 500s");
  await sees(page, "section", "4e1c9a7");
  await page.goto(`${demo.url}#/fix?error=timeout exceeded when trying to connect`);
  await sees(page, ".card", "src/orders/export.ts");
  await page.keyboard.press("7");
  await sees(page, "td", "src/db/metrics.ts");
  await page.getByLabel("A query").fill("MATCH (x:Sesion) RETURN x");
  await page.keyboard.press("Control+Enter");
  await sees(page, "[role=alert]", "did you mean Session?");
});

test("it follows the system's theme until told otherwise, and fits a narrow screen", async (context) => {
  const page = await open(context, demo.url);
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  await page.locator("#theme").click();
  assert.equal(await background(), light);
  await page.setViewportSize({ width: 380, height: 800 });
  await page.goto(`${demo.url}#/session/89a489d2`);
  await sees(page, ".added", "withTransaction");
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

test("markup in a log or a task stays text, also in a shared file", async (context) => {
  const edit = { type: "tool_use", id: "e", name: markup, input: {} };
  own.writeLog("evil", [
    ["user", `é ${markup} in /home/ada/app with password=hunter2hunter2`],
    ["assistant", [edit, { ...edit, id: "f", name: "Edit", input: { file_path: "a.js", old_string: "a", new_string: markup } }]],
    ["user", [{ type: "tool_result", tool_use_id: "f", content: markup }]],
  ]);
  own.run("task", "add", markup);
  own.run("show", "evil", "--html", "--out", "shared.html");
  assert.doesNotMatch(readFileSync(`${own.home}/shared.html`, "utf8"), /hunter2|home\/ada/);
  const views = ["?query=onerror", "session/evil?at=2", "board/1", "why?path=a.js", "query?text=MATCH (p:Prompt) RETURN p.text"];
  for (const url of [...views.map((view) => `${own.url}#/${view}`), `file://${own.home}/shared.html`]) {
    const page = await open(context, url);
    await sees(page, "main", "<img src=x onerror=");
    assert.equal(await page.evaluate(() => window.pwned ?? document.querySelectorAll("main img, main script").length), 0);
    if (url.endsWith("onerror")) assert.deepEqual(new Set(await page.locator("mark").allTextContents()), new Set(["onerror"]));
  }
});

test("a diff shows all that was written, whatever the order of the arguments", async (context) => {
  const call = (id, name, input) => ({ type: "tool_use", id, name, input });
  own.writeLog("edits", [
    ["user", "Deploy it"],
    ["assistant", [call("w", "Write", { file_path: "ci.yml", content: "path: dist\n@@ x\n- run" })]],
    ["assistant", [call("e", "Edit", { new_string: "same\nnew", file_path: "a.js", old_string: "same\nold", replace_all: true })]],
  ]);
  const page = await open(context, `${own.url}#/session/edits`);
  await sees(page, ".removed", "old");
  assert.deepEqual(await page.locator(".added, .removed").allTextContents(), ["+path: dist", "+@@ x", "+- run", "-old", "+new"]);
});

test("a shared profile needs no server", async (context) => {
  demo.run("profile", "89a489d2", "--html", "--out", "profile.html");
  await sees(await open(context, `file://${demo.home}/profile.html`), ".figures", "9 min 59 s");
});

test("100,000 events scroll both ways with few of them on the page", async (context) => {
  own.writeLog("long", Array.from({ length: 100_000 }, (_, at) => ["user", `step ${at + 1}`]));
  own.run("index");
  const page = await open(context, `${own.url}#/session/long?at=50000`);
  await sees(page, ".target", "step 50000");
  for (const [pixels, seq] of [[4000, 50_700], [-4000, 49_700]]) {
    const scrollTowards = ([by, wanted]) => {
      scrollBy(0, by);
      return document.querySelector(`[data-seq="${wanted}"]`);
    };
    await page.waitForFunction(scrollTowards, [pixels, seq]);
    const shown = await page.locator(".event").evaluateAll((events) => events.map((event) => Number(event.dataset.seq)));
    assert.ok(shown.length <= 400);
    assert.deepEqual(shown, shown.map((_, at) => shown[0] + at));
  }
  await page.waitForURL(/at=49\d{3}/);
  await page.getByLabel("Place in the session").fill("100000");
  await sees(page, ".target", "step 100000");
});
