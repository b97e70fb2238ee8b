/** @import { Spending, Visit } from "./shapes" */
import { ask } from "./api.js";
import { figures, stackedChart } from "./charts.js";
import { empty, h, panel, table } from "./dom.js";
import { askingForm, choice } from "./form.js";
import { address, rounded } from "./format.js";

const dayMs = 86_400_000;
const columnsAtMost = 90;

/** @type {(spending: Spending) => string} */
const cost = ({ cost_usd: usd, unpriced_tokens: unpriced }) =>
  usd === null ? "no price" : `${unpriced ? "over " : ""}$${usd.toFixed(2)}`;

/** @type {(spending: Spending) => string} */
const hitRate = ({ cache_hit_rate: rate }) => (rate === null ? "" : `${Math.round(100 * rate)}%`);

/** @param {(Spending & Record<string, unknown>)[]} days Time without work is drawn too. */
function timeChart(days) {
  const dated = days.map(({ day, tokens }) => ({ time: Date.parse(String(day)), tokens })).filter(({ time }) => time);
  const times = dated.map(({ time }) => time);
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const daysEach = Math.max(1, Math.ceil((last - first + 1) / dayMs / columnsAtMost));
  const placeOf = (/** @type {number} */ time) => Math.floor((time - first) / dayMs / daysEach);
  const columns = Array.from({ length: dated.length && placeOf(last) + 1 }, (_, at) => ({
    label: new Date(first + at * daysEach * dayMs).toISOString().slice(0, 10),
    parts: [0, 0],
  }));
  for (const { time, tokens } of dated) {
    const { parts } = columns[placeOf(time)];
    parts[0] += tokens.cache_read;
    parts[1] += tokens.input + tokens.cache_write + tokens.output;
  }
  const title = `Tokens ${daysEach === 1 ? "by day" : `in ${daysEach} days`}`;
  return panel(title, stackedChart({ names: ["read from the cache", "sent or generated"], columns }));
}

/** @type {(values: Record<string, string>, signal: AbortSignal) => Promise<Node>} */
async function spending({ by = "model", since }, signal) {
  const [daily, { rows, totals }] = await Promise.all([ask("usage", { by: "day", since }, signal), ask("usage", { by, since }, signal)]);
  if (!rows.length) return empty("No model call in this period.");
  const named = (/** @type {string} */ name) => (by === "session" ? h("a", { href: address("session", name) }, name) : name);
  const cells = rows.map((one) => [named(String(one[by] ?? "unknown")), rounded(one.total_tokens), rounded(one.tokens.output), hitRate(one), cost(one)]);
  return h(
    "div",
    "stack",
    figures({ tokens: rounded(totals.total_tokens), generated: rounded(totals.tokens.output), "cache hits": hitRate(totals), ...(totals.cost_usd !== null && { cost: cost(totals) }) }),
    timeChart(daily.rows),
    table([by, "tokens", "generated", "cache hits", "cost"], cells, (column) => column > 0),
  );
}

/** @param {Visit} visit */
export async function usageView(visit) {
  const by = choice("by", "Group", { "": "By model", host: "By agent", month: "By month", session: "By session" });
  return askingForm(visit, [by, choice("since", "Period", { "": "Any time", "1w": "Last week", "30d": "Last 30 days" })], spending, true);
}
