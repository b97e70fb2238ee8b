import assert from "node:assert/strict";
import { after, test } from "node:test";

import { open, sees, seesNo, seriousFindings } from "./browser.mjs";
import { Served } from "./served.mjs";

const demo = await new Served("--demo").start();
after(() => demo.stop());

// Each with something that shows once it has loaded.
const views = {
  "": ".rows",
  "search?query=pool": "mark",
  "session/89a489d2?at=7": ".target",
  "board/3": ".task h2",
  "why?path=src/db/transaction.ts": ".blame",
  "fix?error=timeout exceeded when trying to connect": ".diff",
  tests: ".list",
  usage: "td",
  query: "td",
  "profile/5d1c": ".diff",
  "profile?since=2020-01-01": "td",
  "compare?a=89a489d2&b=5d1c": "td",
};

for (const [colorScheme, width] of [["light", 1400], ["dark", 380]]) {
  test(`every view fits ${width} pixels, and has no serious fault of accessibility, in ${colorScheme}`, async (context) => {
    const page = await open(context, demo.url, { colorScheme, viewport: { width, height: 900 } });
    const faults = [];
    for (const [address, loaded] of Object.entries(views)) {
      await page.goto(demo.at(address));
      await sees(page, loaded);
      await seesNo(page, ".loading");
      const isTooWide = await page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
      faults.push(...[...(isTooWide ? ["too wide"] : []), ...(await seriousFindings(page))].map((fault) => `${address}: ${fault}`));
    }
    assert.deepEqual(faults, []);
  });
}

test("it follows the system's theme until told otherwise", async (context) => {
  const page = await open(context, demo.url);
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
  await page.locator("#theme").click();
  await page.reload();
  await sees(page, ".rows");
  assert.equal(await background(), light);
});
