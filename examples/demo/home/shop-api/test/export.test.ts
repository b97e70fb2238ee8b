import { expect, test } from "vitest";
import { exportOrders } from "../src/orders/export";

test("exports again and again", async () => {
  for (let i = 0; i < 11; i++) await expect(exportOrders()).resolves.toHaveProperty("rows");
});
