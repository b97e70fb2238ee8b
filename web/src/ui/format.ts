// Numbers and times as the page shows them.
import type { Cost } from "../api/shapes";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const currency = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });

export const exact = (count: number | null) => count?.toLocaleString("en") ?? "unknown";
export const rounded = (count: number | null) => (count === null ? "unknown" : compact.format(count));
export const percent = (share: number | null) => (share === null ? "unknown" : `${Math.round(100 * share)}%`);

export const counted = (count: number, noun: string, plural = `${noun}s`) =>
  `${exact(count)} ${count === 1 ? noun : plural}`;

export const when = (time: string | null) => (time ? calendar.format(new Date(time)) : "");
export const timeOfDay = (time: string | null) => (time ? clock.format(new Date(time)) : "");
export const dateOf = (time: string | null) => (time ? dates.format(new Date(time)) : "");

export const shortId = (id: string) => (/^[\da-f]{8}-/.test(id) ? id.slice(0, 8) : id);
export const inWords = (name: string) => name.replaceAll("_", " ");
export const firstLine = (text: string) => text.trimStart().slice(0, 300).split("\n")[0];

/** Details on one line, without those that are missing. */
export const dotted = (...details: (string | false | null | undefined)[]) =>
  details.filter(Boolean).join(" · ");

export const commaSeparated = (text: string) => text.split(",").flatMap((item) => item.trim() || []);

export const dollars = (usd: number) => (usd > 0 && usd < 0.005 ? "under $0.01" : currency.format(usd));

export function costText({ cost_usd: usd, unpriced_tokens: unpriced }: Cost): string {
  if (usd === null) return unpriced > 0 ? "no price" : "unknown";
  return unpriced > 0 ? `over ${currency.format(usd)}` : dollars(usd);
}

export function duration(ms: number | null): string {
  if (ms === null) return "unknown";
  if (ms < 1000) return `${Math.round(ms)} ms`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${(ms / 1000).toFixed(seconds < 10 ? 1 : 0)} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60
    ? `${minutes} min ${seconds % 60} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
