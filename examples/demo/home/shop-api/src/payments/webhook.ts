import { pool } from "../db/pool";

export async function isFirstDelivery(id: string): Promise<boolean> {
  const seen = await pool.query("INSERT INTO webhook_events (id) VALUES ($1) ON CONFLICT DO NOTHING", [id]);
  return seen.rowCount === 1;
}
