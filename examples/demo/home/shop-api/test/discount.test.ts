import { expect, test } from "vitest";
import { applyDiscount } from "../src/pricing/discount";

test("rounds once, on the total", async () => {
  expect(applyDiscount([1999, 1999, 1999, 1999], 0.15)).toBe(6797);
});
