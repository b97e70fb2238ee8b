import { expect, test } from "vitest";
import { placeOrder } from "../src/orders/checkout";

test("a refused order gives its client back", async () => {
  for (let i = 0; i < 11; i++) await expect(placeOrder([NaN], 0)).rejects.toThrow("integer");
});
