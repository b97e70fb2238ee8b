import { expect, test } from "vitest";
import { handlePayment } from "../src/payments/webhook";

test("a retry sends no second confirmation", async () => {
  await handlePayment(paid);
  await handlePayment(paid);
  expect(sendConfirmation).toHaveBeenCalledOnce();
});
