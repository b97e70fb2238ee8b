/** @import { Visit } from "./shapes" */
import { h, problem } from "./dom.js";

/**
 * A form whose fields live in the address, above what they give.
 * @param {Visit} visit
 * @param {HTMLElement[]} fields
 * @param {(values: Record<string, string>, signal: AbortSignal) => Promise<Node>} answer
 * @param {boolean} isLive Whether it answers as one types.
 */
export function askingForm(visit, fields, answer, isLive = false) {
  const form = h("form", "", fields);
  const result = h("div", { "aria-live": "polite" });
  for (const [name, value] of visit.params) {
    const field = form.elements.namedItem(name);
    if (field instanceof HTMLInputElement && field.type === "checkbox") field.checked = true;
    else if (field && "value" in field) field.value = value;
  }

  let latest = new AbortController();
  async function update() {
    if (visit.signal.aborted) return;
    latest.abort();
    latest = new AbortController();
    const signal = AbortSignal.any([visit.signal, latest.signal]);
    const entries = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
    const values = Object.fromEntries(entries.filter(([, value]) => value.trim()));
    const query = new URLSearchParams(values).toString();
    if (form.isConnected) history.replaceState(null, "", (location.hash.split("?")[0] || "#/") + (query && `?${query}`));
    const shown = await answer(values, signal).catch(problem);
    if (!signal.aborted) result.replaceChildren(shown);
  }

  let pause = 0;
  form.addEventListener("input", () => {
    clearTimeout(pause);
    if (isLive) pause = setTimeout(update, 120);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    update();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  update();
  return h("div", "", form, result);
}

/** @type {(name: string, label: string) => HTMLInputElement} */
export const textField = (name, label) =>
  h("input", { name, placeholder: label, "aria-label": label, autocomplete: "off" });

/** @type {(name: string, label: string, options: Record<string, string>) => HTMLElement} */
export function choice(name, label, options) {
  const items = Object.entries(options).map(([value, text]) => h("option", { value }, text));
  return h("select", { name, "aria-label": label }, items);
}

/** @type {(text: string) => HTMLElement} */
export const submit = (text) => h("button", "primary", text);
