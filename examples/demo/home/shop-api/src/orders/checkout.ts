import { withTransaction } from "../db/transaction";
import { applyDiscount } from "../pricing/discount";

export async function placeOrder(cart: Cart): Promise<Order> {
  cart.total = applyDiscount(cart.items, cart.discountRate);
  return withTransaction(async (client) => {
    const stock = await reserveStock(client, cart.items);
    if (!stock.ok) throw new OutOfStockError(stock.missing);
    return insertOrder(client, cart);
  });
}
