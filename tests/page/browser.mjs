// Chromium, and what every test of the page checks besides its own promise.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

import axe from "axe-core";
import { chromium } from "playwright-core";

const home = mkdtempSync(join(tmpdir(), "annals-browser-"));
const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, env: { HOME: home, PATH: process.env.PATH }, args: ["--no-proxy-server"] });
after(() => browser.close().then(() => rmSync(home, { recursive: true, force: true })));

// The test fails on any error in the page, and on any request that leaves its server.
export async function open(context, url, options = {}) {
  const page = await browser.newPage({ timezoneId: "UTC", ...options });
  const faults = [];
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
  page.on("request", (sent) => new URL(sent.url()).origin === new URL(url).origin || faults.push(sent.url()));
  context.after(() => page.close().then(() => assert.deepEqual(faults, [])));
  await page.goto(url);
  return page;
}

async function waitFor(page, locator, state) {
  try {
    await locator.first().waitFor({ state });
  } catch (error) {
    throw new Error(`${error.message}\nAlerts: ${await page.getByRole("alert").allTextContents()}`, { cause: error });
  }
}

export const sees = (page, selector, hasText) => waitFor(page, page.locator(selector, { hasText }), "visible");
export const seesNo = (page, selector, hasText) => waitFor(page, page.locator(selector, { hasText }), "detached");
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return readFileSync(await download.path(), "utf8");
}

// Waits until a highlighted match with this text is within the reader's window.
export function seesMark(page, text) {
  return page.waitForFunction((wanted) => {
    const area = document.querySelector(".events")?.getBoundingClientRect();
    return [...(CSS.highlights.get("match") ?? [])].some((range) => {
      const { top, bottom } = range.getBoundingClientRect();
      return range.toString() === wanted && top >= area.top && bottom <= area.bottom;
    });
  }, text);
}

export async function seriousFindings(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  return serious.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`);
}
