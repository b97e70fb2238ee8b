import { withTransaction } from "../db/transaction";

export const exportOrders = () => withTransaction((client) => client.query("TABLE orders"));
