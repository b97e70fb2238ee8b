import assert from "node:assert/strict";
import { after, test } from "node:test";

import { open, press, sees, seesNo } from "./browser.mjs";
import { Served } from "./served.mjs";

const own = await new Served().start();
after(() => own.stop());

const json = (...words) => JSON.parse(own.run("--json", ...words));
const add = (title, ...more) => String(json("task", "add", title, ...more).task.id);
const asAgent = (...words) => own.run(...words, "--actor", "agent");

async function takeStep(page, name, fields) {
  await press(page, `${name}…`);
  for (const [label, value] of Object.entries(fields)) await page.locator(".steps form").getByLabel(label).fill(value);
  await page.keyboard.press("Control+Enter");
  await seesNo(page, ".steps form");
}

test("a person can take a task through its whole life", async (context) => {
  const page = await open(context, own.at("board"));
  await sees(page, ".empty", "No task yet");
  await takeStep(page, "Add task", { Title: "Lay the pipe" });
  await takeStep(page, "Add task", { Title: "Open the tap", "Comes after": "#1", Labels: "water, late" });
  await page.locator(".card", { hasText: "waits for #1 Lay the pipe" }).click();
  await sees(page, "[aria-label='Comes after']", /Lay the pipe\s*open/);

  await takeStep(page, "Edit", { Title: "Open the valve", "Comes after": "", Labels: "", "Part of": "1" });
  const { title, after: waits, labels, parent } = json("task", "show", "2").task;
  assert.deepEqual([title, waits, labels, parent], ["Open the valve", [], [], 1]);
  await press(page, "Claim");
  await press(page, "Release");
  await press(page, "Claim");
  await takeStep(page, "Reassign", { "To whom": "agent" });
  await takeStep(page, "Hand off", { "To whom": "reviewer", "What the next": "Mind the washer" });
  await sees(page, "[aria-label=Handoffs]", "Mind the washer");
  asAgent("task", "submit", "2");
  await sees(page, "[aria-label=Submitted]", "Open the valve");
  await takeStep(page, "Accept with a waiver", { "Why it needs": "Seen by eye" });
  await sees(page, "[aria-label=Done]", "Open the valve");
  await takeStep(page, "Reopen", { "Why it goes back": "It drips" });
  await takeStep(page, "Cancel task", { "Why it is dropped": "Sold the house" });
  await sees(page, "[aria-label=Done]", "cancelled");
  await page.getByRole("link", { name: "Close the task" }).click();
  await press(page, "Claim next");
  await sees(page, ".task h2", "Lay the pipe");
  await sees(page, "[aria-label=Claimed]", "Lay the pipe");
});

test("refuted and outdated facts are no evidence, and an old blocker stays in sight", async (context) => {
  const id = add("Judge me");
  asAgent("task", "claim", id);
  asAgent("fact", "add", "the wall is in the way", "--task", id, "--kind", "blocker", "--run", "r1");
  asAgent("fact", "add", "it passed last week", "--task", id);
  asAgent("task", "submit", id);
  own.run("task", "reject", id, "--reason", "Again");
  asAgent("task", "claim", id);
  for (let at = 0; at < 11; ++at) asAgent("fact", "add", `decision ${at}`, "--task", id, "--kind", "decision");
  asAgent("fact", "add", "it is fast", "--task", id, "--confidence", "refuted");
  asAgent("task", "submit", id);

  const page = await open(context, own.at(`board/${id}`));
  await sees(page, "[aria-label='Open blockers']", "the wall is in the way");
  await sees(page, ".task", "No fact counts as evidence");
  await sees(page, ".record", /refuted.*it is fast/);
  await press(page, "Show more");
  await sees(page, ".record", /from before the rejection.*it passed last week/);

  await press(page, "Accept");
  await sees(page, "[role=alert]", /blocker \d+ is open.*Resolve blocker/);
  await takeStep(page, "Resolve", { "The decision that resolves it": "Go around" });
  await seesNo(page, "[role=alert]");
  await press(page, "Accept");
  await sees(page, "[role=alert]", /current evidence.*Add a fact/);
  assert.doesNotMatch(await page.locator("[role=alert]").textContent(), /--|annals/);
  asAgent("fact", "add", "it passes now", "--task", id);
  await sees(page, "[aria-label=Evidence]", "it passes now");
  await seesNo(page, "[role=alert]");
  await press(page, "Accept");
  await sees(page, "[aria-label=Done]", "Judge me");
});

test("a receipt stops being green when the code changes", async (context) => {
  own.write("code.txt", "one");
  own.git("init", "--quiet");
  const id = add("Verify me", "--verify", "true");
  own.run("task", "claim", id);
  own.run("task", "verify", id);
  const page = await open(context, own.at(`board/${id}`));
  await sees(page, "[aria-label=Verification] .good", "passed");
  own.write("code.txt", "two");
  await sees(page, "[aria-label=Verification]", /stale.*has changed since it was verified/);
  assert.equal(await page.locator("[aria-label=Verification] .good").count(), 0);
  assert.match(own.run("task", "show", id), /It no longer counts/);
});

test("a second click does nothing twice, and typed text survives a reload", async (context) => {
  const page = await open(context, own.at("board"));
  await press(page, "Add task…");
  await page.getByLabel("Title").fill("Only once");
  await page.reload();
  assert.equal(await page.getByLabel("Title").inputValue(), "Only once");
  await page.getByRole("button", { name: "Add task", exact: true }).dblclick();
  await sees(page, ".card", "Only once");
  await page.getByRole("button", { name: "Claim next" }).dblclick({ delay: 150 });
  await sees(page, "[aria-label=Claimed]", "Only once");
  assert.equal(await page.locator("[role=alert]").count(), 0);
  assert.equal(json("task", "list").tasks.filter(({ title }) => title === "Only once").length, 1);
});

test("any task among thousands can be found, and a cut column says so", async (context) => {
  const issues = Array.from({ length: 3000 }, (_, at) => JSON.stringify({ id: `b-${at}`, title: `Chore number ${at}x`, status: "open" }));
  own.write("../issues.jsonl", issues.join("\n"));
  own.run("board", "import", `${own.home}/issues.jsonl`);
  const page = await open(context, own.at("board"));
  await sees(page, "[aria-label=Open] .more", "30 of 3,000");
  await page.getByLabel("Find a task").fill("chore 2718x");
  await page.locator(".card", { hasText: "2718x" }).click();
  await sees(page, ".task h2", "Chore number 2718x");
  assert.equal(await page.locator(".card").count(), 1);
  await page.goBack();
  await seesNo(page, ".task");
  assert.equal(await page.getByLabel("Find a task").inputValue(), "chore 2718x");
});
