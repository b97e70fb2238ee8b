import { pool } from "../db/pool";

export async function handlePayment(event: PaymentEvent): Promise<void> {
  const seen = await pool.query("INSERT INTO webhook_events (id) VALUES ($1) ON CONFLICT DO NOTHING", [event.id]);
  if (seen.rowCount === 0) return;
  await sendConfirmation(event.orderId);
}
