// node bench/page_lane/open_times.mjs PROGRAM: how long the page takes to open a session of 100,000
// events, over one of 100. They take turns, each time in a new tab, until the first events show.
import { execFileSync } from "node:child_process";

import { chromium } from "playwright-core";

import { call, result, Served } from "../../tests/page/served.mjs";

const samples = 9;
const sizes = [100, 100_000];

function turn(at) {
  return [
    ["user", `Please look at part ${at}`],
    ["assistant", [call(`c${at}`, "Bash", { command: `make part${at}` })]],
    ["user", [result(`c${at}`, `compiling part ${at}\n`.repeat(40))]],
    ["assistant", `Part **${at}** builds.`],
  ];
}

const served = new Served();
for (const size of sizes) served.log(`s${size}e`, Array.from({ length: size / 4 }, (_, at) => turn(at)).flat());
served.run("index");
await served.start();
const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, env: { HOME: served.home, PATH: process.env.PATH }, args: ["--no-proxy-server"] });

async function openMs(size) {
  const page = await browser.newPage();
  await page.goto(served.at(`session/s${size}e`), { waitUntil: "commit" });
  const shown = await page.waitForFunction(() => document.querySelector(".reply") && performance.now());
  const ms = await shown.jsonValue();
  await page.locator(".outline button").first().waitFor();
  await page.close();
  return ms;
}

const times = sizes.map(() => []);
for (let sample = 0; sample < samples; ++sample) {
  for (const [at, size] of sizes.entries()) times[at].push(await openMs(size));
}
await browser.close();
await served.stop();

const [short, long] = times.map((own) => own.toSorted((a, b) => a - b)[Math.floor(samples / 2)]);
console.log(`100 events: ${short.toFixed(0)} ms; 100,000 events: ${long.toFixed(0)} ms; ratio ${(long / short).toFixed(2)}`);
