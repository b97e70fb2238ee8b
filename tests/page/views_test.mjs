import assert from "node:assert/strict";
import { after, test } from "node:test";

import { downloaded, open, press, sees, seesMark, seesNo } from "./browser.mjs";
import { Served } from "./served.mjs";

const demo = await new Served("--demo").start();
const own = await new Served().start();
after(() => Promise.all([own.stop(), demo.stop()]));

const dayMs = 86_400_000;
const answer = (text, usage) => ["assistant", text, { model: "claude-sonnet-4-5", usage: { input_tokens: 0, output_tokens: 0, ...usage } }];

test("an empty project says so, and another can be chosen", async (context) => {
  own.log("elsewhere", [["user", "Work on the other one"], answer("Done", { input_tokens: 1_000_000 })], { cwd: `${own.home}/other`, start: Date.now() });
  const page = await open(context, own.url);
  await sees(page, ".empty", "No agent has worked in this project");
  await page.getByLabel("Project").selectOption(`${own.home}/other`);
  await sees(page, ".rows", "Work on the other one");
  await sees(page, ".figures div", /Cost today\$[36]\.00/);
  await page.getByRole("link", { name: "Search" }).click();
  await sees(page, ".rows", "Work on the other one");
  await page.goto(own.at("session/missing"));
  await sees(page, "[role=alert]", "no session");
});

test("an unknown project is named as such, and one with only a task is known", async (context) => {
  const page = await open(context, own.at("search?project=/no/such/place"));
  await sees(page, "[role=alert]", "There is no project “/no/such/place”");
  await page.goto(own.at("board?project=mistyped"));
  await sees(page, "[role=alert]", "There is no project “mistyped”");
  assert.equal(await page.getByLabel("Project").inputValue(), "mistyped");
  await page.getByLabel("Project").selectOption("");
  await sees(page, ".empty", "No task yet");

  own.run("task", "add", "Only planned", "--workspace", `${own.project}/mistyped`);
  await page.goto(own.at("board?project=mistyped"));
  await sees(page, ".card", "Only planned");
});

test("the page and its theme work in a browser that blocks storage", async (context) => {
  const page = await open(context, demo.url);
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("Access is denied", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get });
  });
  await page.reload();
  await sees(page, ".rows", "Fix checkout timeouts");
  await press(page, "Switch between light and dark");
  await sees(page, "html[data-theme=dark]");
});

test("the home lists what awaits judgement", async (context) => {
  const page = await open(context, demo.url);
  await page.getByRole("region", { name: "Awaiting judgement" }).getByRole("link", { name: "Alert before" }).click();
  await sees(page, ".task", "Accept");
});

test("search answers as one types, and Back and reload keep its text and place", async (context) => {
  const page = await open(context, demo.url, { viewport: { width: 1000, height: 500 } });
  await sees(page, ".rows", "Fix checkout timeouts");
  await page.keyboard.press("/");
  await page.getByLabel("Search the history").pressSequentially("pool");
  await sees(page, "mark", "pool");
  await page.mouse.wheel(0, 400);
  await page.waitForFunction(() => scrollY === 400);
  await page.keyboard.press("Escape");
  await page.keyboard.press("j");
  await page.keyboard.press("j");
  const top = await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => resolve(scrollY))));
  await page.keyboard.press("Enter");
  await sees(page, ".target");
  await page.goBack();
  await page.waitForFunction((wanted) => scrollY === wanted, top);
  await page.reload();
  await page.waitForFunction((wanted) => scrollY === wanted, top);
  assert.equal(await page.getByLabel("Search the history").inputValue(), "pool");
});

test("search takes any dates, lists every agent, and says when a list is cut", async (context) => {
  own.import({ host: "pi", id: "ancient" }, [{ kind: "prompt", text: "An old walrus" }]);
  for (let at = 0; at < 210; ++at) own.log(`new${at}`, [["user", `A new walrus ${at}`]]);
  const page = await open(context, own.at("search"));
  await sees(page, ".more", "30 of 211");
  await page.getByLabel("Agent").selectOption("pi");
  await seesNo(page, ".rows", "new walrus");
  await page.goto(own.at("search?query=walrus"));
  await sees(page, ".more", "There are more");
  await page.getByLabel("From").fill("2024-03-14");
  await page.getByLabel("To", { exact: true }).fill("2024-03-14");
  await seesNo(page, ".rows", "new walrus");
  await sees(page, ".rows", "An old walrus");
});

test("usage has a bar for every day, and exact figures", async (context) => {
  const start = Date.parse("2025-01-01T12:00:00Z");
  own.log("spender", [answer("One", { input_tokens: 123_456 })], { start });
  own.log("spender", [answer("Two", { output_tokens: 1000 })], { start: start + 499 * dayMs });
  const page = await open(context, own.at("usage"));
  await page.getByRole("img", { name: "Cost by day: 500 bars" }).waitFor();
  await sees(page, "tr", /2025-01-01123,456.*\$0\.37/);
  await sees(page, ".figures", "at the list prices of");
  await page.getByLabel("Group").selectOption("model");
  await sees(page, "td", "claude-sonnet-4-5");
});

test("a profile draws every turn, and leads from a cache miss to its event", async (context) => {
  const turns = Array.from({ length: 500 }, (_, at) => answer(`turn ${at + 1}`, at === 301 ? { input_tokens: 9000 } : { cache_read_input_tokens: 9000 }));
  own.log("turns", [["user", "Go"], ...turns]);
  const page = await open(context, own.at("profile/turns"));
  await page.getByRole("img", { name: "Prompt tokens by turn: 500 bars" }).waitFor();
  await sees(page, "td", "Provider (estimated)");
  await page.getByRole("group", { name: "Cache misses" }).getByRole("link").click();
  await sees(page, ".target", "turn 302");
});

test("profiles have a target, prompt changes, a period and comparisons, and can be shared", async (context) => {
  const page = await open(context, demo.at("profile/89a489d2?target=1s"));
  await sees(page, ".figures", "9 min 59 s");
  await sees(page, ".panel", "cannot be reached");
  await page.getByRole("link", { name: "Compare" }).click();
  await page.getByLabel("Sessions of B").fill("5d1c");
  await press(page, "Compare");
  await sees(page, ".notice", "no controlled comparison");
  await page.goto(demo.at("profile/5d1c"));
  await sees(page, ".removed", "09:00:04");
  await page.goto(demo.at("profile?since=2020-01-01"));
  await page.getByRole("group", { name: "The slowest calls" }).getByRole("link").first().click();
  await sees(page, ".target");
  demo.run("profile", "89a489d2", "--html", "--out", "profile.html");
  await sees(await open(context, `file://${demo.project}/profile.html`), ".figures", "9 min 59 s");
});

test("a line of a file leads to its conversation, and a fix shows its diff", async (context) => {
  const page = await open(context, demo.at("why?path=src/db/transaction.ts"));
  const line = page.locator(".known .line", { hasText: "export" }).first();
  const text = (await line.locator("span").first().textContent()).trim();
  await line.locator("a").click();
  await sees(page, ".target .added", text);
  await seesMark(page, text);
  await page.goto(demo.at("fix?error=timeout exceeded when trying to connect"));
  await sees(page, ".diff-head", "src/orders/export.ts");
  await sees(page, ".diff .added");
});

test("a mistyped path gets the command line's warning", async (context) => {
  const page = await open(context, demo.at("tests"));
  await sees(page, "h2", "2 of 4 test files");
  await page.getByLabel("Files, with commas").fill("src/db/poool.ts");
  await press(page, "Plan");
  await sees(page, ".notice", "src/db/poool.ts is not there");
});

test("a branch without changes is named", async (context) => {
  const clean = new Served();
  context.after(() => clean.stop());
  clean.write("package.json", '{"scripts": {"test": "jest"}}');
  clean.write("pool.test.js", "test('pool', () => {});\n");
  clean.git("init", "--quiet", "--initial-branch=trunk");
  clean.git("add", ".");
  clean.git("commit", "--quiet", "--message=Start");
  await clean.start();
  await sees(await open(context, clean.at("tests?base=trunk")), ".empty", "Nothing has changed since trunk.");
});

test("queries have examples, a schema, links and CSV, and never keep old rows", async (context) => {
  const page = await open(context, demo.at("query"));
  await sees(page, ".schema", "(Prompt)-[:LED_TO]->(ToolCall)");
  assert.match(await downloaded(page, "Download CSV"), /^\uFEFFfile,edits,agents\nsrc\//);
  for (const example of await page.getByRole("region", { name: "Examples" }).getByRole("link").all()) {
    await example.click();
    await sees(page, "td a");
  }
  await page.getByRole("link", { name: "The latest failed commands" }).click();
  await sees(page, "td", /^20\d\d-\d\d-\d\d/);
  await page.locator("td a").first().click();
  await sees(page, ".target", "failed");
  await page.goBack();

  const box = page.getByLabel("A query");
  await box.fill("RETURN $missing");
  await page.reload();
  assert.equal(await box.inputValue(), "RETURN $missing");
  await sees(page, ".notice", "as it was last sent");
  await box.press("Control+Enter");
  await sees(page, "[role=alert]", "Write the value into the query");
  assert.equal(await page.locator("td").count(), 0);
  await box.fill("RETURN 9007199254740993 AS n");
  await box.press("Control+Enter");
  await sees(page, "td", "9007199254740993");
});
