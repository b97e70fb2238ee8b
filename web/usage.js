/** @import { Spending, Visit } from "./shapes" */
import { ask } from "./api.js";
import { figures, stackedChart } from "./charts.js";
import { empty, h, panel, table } from "./dom.js";
import { askingForm, choice } from "./form.js";
import { rounded } from "./format.js";

const dayMs = 86_400_000;

/** @type {(spending: Spending) => string} */
const cost = ({ cost_usd: usd }) => (usd === null ? "no price" : `$${usd.toFixed(2)}`);

/** @type {(spending: Spending) => string} */
const hitRate = ({ cache_hit_rate: rate }) => (rate === null ? "" : `${Math.round(100 * rate)}%`);

/** @param {(Spending & Record<string, unknown>)[]} days A day without work is drawn too. */
function dailyChart(days) {
  const byDay = new Map(days.map((one) => [Date.parse(String(one.day)), one.tokens]));
  const times = [...byDay.keys()].filter(Number.isFinite);
  const last = Math.max(...times);
  const columns = [];
  for (let time = Math.max(Math.min(...times), last - 239 * dayMs); time <= last; time += dayMs) {
    const tokens = byDay.get(time);
    const parts = tokens ? [tokens.cache_read, tokens.input + tokens.cache_write + tokens.output] : [0, 0];
    columns.push({ label: new Date(time).toISOString().slice(0, 10), parts });
  }
  return stackedChart({ names: ["read from the cache", "sent or generated"], columns });
}

/** @type {(values: Record<string, string>, signal: AbortSignal) => Promise<Node>} */
async function spending({ by = "model", since }, signal) {
  const [daily, { rows, totals }] = await Promise.all([ask("usage", { by: "day", since }, signal), ask("usage", { by, since }, signal)]);
  if (!rows.length) return empty("No model call in this period.");
  const cells = rows.map((one) => [String(one[by] ?? "unknown"), rounded(one.total_tokens), rounded(one.tokens.output), hitRate(one), cost(one)]);
  return h(
    "div",
    "stack",
    figures({ tokens: rounded(totals.total_tokens), generated: rounded(totals.tokens.output), "cache hits": hitRate(totals), ...(totals.cost_usd !== null && { cost: cost(totals) }) }),
    panel("Tokens by day, in UTC", dailyChart(daily.rows)),
    table([by, "tokens", "generated", "cache hits", "cost"], cells, (column) => column > 0),
  );
}

/** @param {Visit} visit */
export async function usageView(visit) {
  const by = choice("by", "Group", { "": "By model", host: "By agent", month: "By month", session: "By session" });
  return askingForm(visit, [by, choice("since", "Period", { "": "Any time", "1w": "Last week", "30d": "Last 30 days" })], spending, true);
}
