import { pipeline } from "node:stream/promises";
import { withTransaction } from "../db/transaction";

export async function exportOrders(response: Writable): Promise<void> {
  await withTransaction((client) => pipeline(client.query(new QueryStream(ORDERS_SQL)), toCsv(), response));
}
