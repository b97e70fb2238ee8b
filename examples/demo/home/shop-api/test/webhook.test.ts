import { expect, test } from "vitest";
import { isFirstDelivery } from "../src/payments/webhook";

test("a retry is known", async () => {
  await isFirstDelivery("evt_1");
  expect(await isFirstDelivery("evt_1")).toBe(false);
});
