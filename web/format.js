// Numbers, times and addresses as the page shows them.

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @type {(count: number | null) => string} */
export const rounded = (count) => (count === null ? "unknown" : compact.format(count));

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(time: string | null) => string} */
export const when = (time) => (time ? calendar.format(new Date(time)) : "");

/** @type {(id: string) => string} */
export const shortId = (id) => (/^[\da-f]{8}-/.test(id) ? id.slice(0, 8) : id);

/** @param {number | null} ms */
export function duration(ms) {
  if (ms === null) return "unknown";
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${(ms / 1000).toFixed(seconds < 10 ? 1 : 0)} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** @type {(view: string, id?: string | number, params?: Record<string, string>) => string} */
export function address(view, id = "", params = {}) {
  const query = new URLSearchParams(params).toString();
  return `#/${view}${id && `/${encodeURIComponent(id)}`}${query && `?${query}`}`;
}

/** @type {(session: string, seq: number) => string} */
export const eventAddress = (session, seq) => address("session", session, { at: String(seq) });
