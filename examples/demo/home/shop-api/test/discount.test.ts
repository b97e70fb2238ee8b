import { expect, test } from "vitest";
import { applyDiscount } from "../src/pricing/discount";

test("rounds once, on the total", async () => {
  expect(applyDiscount(Array(4).fill({ cents: 1999 }), 0.15)).toBe(6797);
});
