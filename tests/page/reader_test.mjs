import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { after, test } from "node:test";

import { downloaded, open, press, sees, seesMark, seesNo } from "./browser.mjs";
import { call, result, Served } from "./served.mjs";

const own = await new Served().start();
after(() => own.stop());

const changedLines = (page) => page.locator(".diff .line").evaluateAll((lines) => lines.map((line) => line.dataset.sign + line.textContent));
const firstInView = (page) =>
  page.evaluate(() => {
    const { top } = document.querySelector(".events").getBoundingClientRect();
    return Number([...document.querySelectorAll(".event[data-seq]")].find((event) => event.getBoundingClientRect().bottom > top + 1)?.dataset.seq);
  });
const seesFirst = (page, seq) =>
  page.waitForFunction((wanted) => {
    const { top } = document.querySelector(".events")?.getBoundingClientRect() ?? {};
    const box = document.querySelector(`.event[data-seq="${wanted}"]`)?.getBoundingClientRect();
    return box && box.top <= top + 1 && box.bottom > top;
  }, seq);

test("Markdown is drawn, but markup stays text and no image is fetched, also in a shared file", async (context) => {
  const markup = `</script><!--<img src=x onerror="window.pwned=1"><script>window.pwned=1</script>`;
  const reply = "**Bold** &amp; ![cat](http://example.org/cat.png) [run](javascript:alert(1))\n\n```js\nconst a = 1;\n```\n\n| a |\n|---|\n| b |";
  own.log("evil", [
    ["user", `é ${markup}`],
    ["assistant", [{ type: "text", text: reply }, call("e", markup, {}), call("f", "Edit", { file_path: "a.js", old_string: "a", new_string: markup })]],
    ["user", [result("f", markup)]],
  ]);
  own.run("task", "add", markup, "--note", markup);
  own.run("show", "evil", "--html", "--out", "shared.html");
  const views = ["?query=onerror", "board/1", "why?path=a.js", "query?text=MATCH (p:Prompt) RETURN p.text", "session/evil"];
  for (const url of [...views.map((view) => own.at(view)), `file://${own.project}/shared.html`]) {
    const page = await open(context, url);
    await sees(page, "main", "<img src=x onerror=");
    assert.equal(await page.evaluate(() => window.pwned ?? document.querySelectorAll("main :is(img, script, [href^=javascript])").length), 0);
    if (!/session|shared/.test(url)) continue;
    await sees(page, ".markdown strong", "Bold");
    await sees(page, ".markdown", "[image: cat, http://example.org/cat.png]");
    await sees(page, ".markdown .hljs-keyword", "const");
    await sees(page, ".markdown td", "b");
  }
});

test("Markdown swallows no path, glob, pattern or cell, and a match in markup is still shown", async (context) => {
  const texts = ["pkg/__init__.py", "rm build/*.o lib/*.a", "\\d+\\.\\d+", "[error]: ENOENT", "+ added", "| a |\n|---|\n| `ls | wc` lost |"];
  own.log("literal", [["assistant", `${texts.join("\n\n")}\n\nUse \`entire enable\` now`]]);
  const page = await open(context, own.at("session/literal"));
  await sees(page, ".markdown code", "entire enable");
  const drawn = await page.locator(".markdown").textContent();
  assert.deepEqual(texts.filter((text) => !drawn.includes(text)), []);
  await page.getByLabel("Find in this session").fill("enable` now");
  await seesMark(page, "enable` now");
});

test("parallel calls each get their own result", async (context) => {
  own.log("parallel", [
    ["user", "Check both"],
    ["assistant", [call("a", "Bash", { command: "make lint" }), call("b", "Bash", { command: "make test" }), call("c", "Bash", { command: "make docs" })]],
    ["user", [result("b", "all tests passed"), result("a", "lint found a fault", true)]],
  ]);
  const page = await open(context, own.at("session/parallel"));
  await sees(page, '[data-seq="2"]', /make lint.*failed/);
  await sees(page, '[data-seq="4"]', /make docs.*no result/);
  await page.getByRole("button", { name: "make test" }).click();
  await sees(page, '[data-seq="3"] .result', "all tests passed");
  assert.doesNotMatch(await page.locator('[data-seq="3"]').textContent(), /failed|fault/);
  assert.equal(await page.locator(".event").count(), 4);
});

test("a diff marks only the lines that changed, in a patch of Codex's too", async (context) => {
  own.log("edits", [
    ["assistant", [call("w", "Write", { file_path: "ci.yml", content: "@@ x\n- run\n" })]],
    ["assistant", [call("e", "Edit", { new_string: "A\nsame\nC", file_path: "a.js", old_string: "a\nsame\nc" })]],
  ]);
  const page = await open(context, own.at("session/edits"));
  await sees(page, ".removed", "c");
  assert.deepEqual(await changedLines(page), ["+@@ x", "+- run", "−a", "+A", " same", "−c", "+C"]);

  const patch = "*** Begin Patch\n*** Update File: b.py\n@@\n keep\n-old\n+new\n*** End Patch";
  const records = [
    { type: "session_meta", payload: { id: "patcher", cwd: own.project } },
    { type: "response_item", payload: { type: "custom_tool_call", name: "apply_patch", call_id: "p", input: patch } },
  ];
  own.write("../.codex/sessions/2026/01/01/rollout-patcher.jsonl", records.map((record) => `${JSON.stringify({ timestamp: "2026-01-01T00:00:00Z", ...record })}\n`).join(""));
  await page.goto(own.at("session/patcher"));
  await sees(page, ".added", "new");
  assert.deepEqual(await changedLines(page), [" keep", "−old", "+new"]);
});

test("a match deep in a long result is whole, highlighted and in view", async (context) => {
  const filler = Array.from({ length: 4000 }, (_, at) => `line ${at} of the build`).join("\n");
  own.log("deep", [["user", "Build it"], ["assistant", [call("a", "Bash", { command: "make" })]], ["user", [result("a", `${filler}\nquokka escaped\n${filler}\nthe end of QUOKKA`)]]]);
  const page = await open(context, own.at("search?query=quokka"));
  await page.locator("a[data-stop]").click();
  await seesMark(page, "quokka");
  await sees(page, ".target", "the end");
  await page.getByLabel("Find in this session").fill("quokka");
  await sees(page, ".find", "1 of 1 event");
  await page.keyboard.press("Enter");
  await seesMark(page, "QUOKKA");
  assert.ok((await page.locator("h1").boundingBox()).y > 0);
});

test("in 100,000 events one can find, jump and scroll, and comes back to the same place", async (context) => {
  own.log("long", Array.from({ length: 100_000 }, (_, at) => [at % 50 ? "assistant" : "user", `step ${at + 1}${at % 40_000 === 7 ? " Zebra" : ""}`]));
  own.run("index");
  const page = await open(context, own.at("session/long?at=50000"));
  await sees(page, ".target", "step 50000");
  assert.ok((await page.locator(".event").count()) < 100);

  await page.getByLabel("Find in this session").fill("zebra");
  await sees(page, ".target", "step 80008");
  await sees(page, ".find", "3 of 3 events");
  await seesMark(page, "Zebra");
  await page.keyboard.press("Enter");
  await sees(page, ".target", "step 8 ");
  await page.getByLabel("Go to event").fill("70001");
  await page.keyboard.press("Enter");
  await sees(page, ".target", "step 70001");
  await page.locator(".outline button", { hasText: "step 69951" }).click();
  await sees(page, ".target", "step 69951");

  await page.mouse.move(400, 500);
  await page.mouse.wheel(0, 9000);
  await seesNo(page, ".target");
  await seesNo(page, ".waiting");
  await page.waitForTimeout(300);
  const place = await firstInView(page);
  assert.ok(place > 70_000);
  await page.reload();
  await seesFirst(page, place);
  assert.equal(await page.getByLabel("Find in this session").inputValue(), "zebra");
  await page.getByRole("link", { name: "Usage" }).click();
  await page.goBack();
  await seesFirst(page, place);
  await press(page, "End");
  await sees(page, ".target", "step 100000");
});

test("a log that grows is followed, and a call gets its result when it comes", async (context) => {
  const grow = (messages) => own.log("live", messages, { start: Date.now() });
  grow([...Array.from({ length: 60 }, (_, at) => ["user", `wish ${at}`]), ["assistant", [call("a", "Bash", { command: "make slow" })]]]);
  const page = await open(context, own.url);
  await page.getByRole("region", { name: "Running now" }).getByRole("link").click();
  await press(page, "Follow");
  await sees(page, ".event", /make slow.*no result/);
  grow([["user", [result("a", "it broke", true)]]]);
  await sees(page, ".event", /make slow.*failed/);
  await page.mouse.click(400, 400);
  grow(Array.from({ length: 150 }, (_, at) => ["assistant", `news ${at}`]));
  await sees(page, ".event", "news 149");

  await page.mouse.move(400, 500);
  await page.mouse.wheel(0, -1500);
  await sees(page, "[aria-pressed=false]", "Follow");
  grow([["assistant", "one more"]]);
  await sees(page, ".reader-head", "213 events");
  assert.ok((await firstInView(page)) < 200);
});

test("subagents are linked both ways, also where no event names them", async (context) => {
  own.import({ host: "pi", id: "boss" }, [
    { kind: "prompt", text: "Delegate" },
    { kind: "tool_call", tool: "task", call_id: "c", text: "Look around" },
    { kind: "tool_result", call_id: "c", text: "Seen", subagent: "named" },
  ]);
  for (const id of ["named", "silent"]) own.import({ host: "pi", id, parent: "boss", is_subagent: true }, [{ kind: "prompt", text: `Task of ${id}` }]);
  const page = await open(context, own.at("session/boss"));
  await page.getByRole("link", { name: "subagent", exact: true }).click();
  await sees(page, ".prompt", "Task of named");
  await page.locator("a[href*='at=3']", { hasText: "Subagent of boss" }).click();
  await sees(page, ".target", "Seen");
  await page.getByText("2 subagents").click();
  await page.getByRole("link", { name: "Task of silent" }).click();
  await page.getByRole("link", { name: "Subagent of boss" }).click();
  await sees(page, ".prompt", "Delegate");
});

test("a shared file is whole and searchable, and names no user", async (context) => {
  own.log("mine", [
    ["user", "Ada here: see /home/ada/app with password=hunter2hunter2, adapted"],
    ["assistant", [call("a", "Bash", { command: "ls -l", ada: "git switch ada/fix" })]],
    ["user", [result("a", `-rw-r--r-- 1 ada staff 0 a\n${"filler\n".repeat(9000)}the last wombat`)]],
  ]);
  const page = await open(context, own.at("session/mine"), { permissions: ["clipboard-read", "clipboard-write"] });
  await press(page, "Copy resume command");
  await sees(page, "button", "Copied");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "claude --resume mine");

  const html = await downloaded(page, "Share as a file");
  const [data] = html.match(/id="data">.*?<\/script>/s);
  assert.doesNotMatch(data, /hunter2|\bada\b/i);
  assert.match(data, /1 \[user\] staff/);
  assert.match(data, /adapted/);
  writeFileSync(`${own.home}/mine.html`, html);
  const shared = await open(context, `file://${own.home}/mine.html`);
  await shared.getByLabel("Find in this session").fill("WOMBAT");
  await seesMark(shared, "wombat");
  assert.equal(await shared.locator("main a[href]").count(), 0);
});
