import { withTransaction } from "../db/transaction";
import { applyDiscount } from "../pricing/discount";

export const placeOrder = (cents: number[], rate: number) =>
  withTransaction((client) => client.query("INSERT INTO orders VALUES ($1)", [applyDiscount(cents, rate)]));
