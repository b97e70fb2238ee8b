// Builds elements. Text only ever becomes a text node, so nothing from a log can be markup.

/** @typedef {Node | string | number | null | undefined | false} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, string>} attributes Or only its classes.
 * @param {...(Child | Child[])} children
 */
export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  const all = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(all)) element.setAttribute(name, value);
  for (const child of children.flat()) {
    if (child || child === 0) element.append(child instanceof Node ? child : String(child));
  }
  return element;
}

/** @type {(...children: (Child | Child[])[]) => HTMLElement} */
export const row = (...children) => h("div", "row", ...children);

/** @type {(text: Child) => HTMLElement} */
export const dim = (text) => h("span", "dim", text);

/** @type {(text: string, tone?: string) => HTMLElement} */
export const tag = (text, tone = "") => h("span", `tag ${tone}`, text);

/** @type {(text: string) => HTMLElement} */
export const empty = (text) => h("p", "empty", text);

/** @type {(title: string, ...children: (Child | Child[])[]) => HTMLElement} */
export const panel = (title, ...children) => h("section", "card", h("h2", "", title), ...children);

/** @type {(text: string, act: () => void, classes?: string) => HTMLElement} */
export function button(text, act, classes = "") {
  const element = h("button", { type: "button", class: classes }, text);
  element.addEventListener("click", act);
  return element;
}

/** @param {Element} element It does not count if only the header would hide it. */
export function isInView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 110 && top < innerHeight;
}

/** @param {unknown} error */
export function problem(error) {
  const { message, cause } = error instanceof Error ? error : new Error(String(error));
  const hint = typeof cause === "string" && h("p", "dim", cause);
  return h("div", { class: "card problem", role: "alert" }, h("b", "bad", message), hint);
}

/** @type {(columns: string[], rows: Child[][], isNumber: (column: number) => boolean) => HTMLElement} */
export function table(columns, rows, isNumber) {
  /** @type {(cell: "th" | "td", cells: Child[]) => HTMLElement} */
  const line = (cell, cells) =>
    h("tr", "", cells.map((value, at) => h(cell, isNumber(at) ? "number" : "", value)));
  const body = h("tbody", "", rows.map((cells) => line("td", cells)));
  return h("div", "card sheet", h("table", "", h("thead", "", line("th", columns)), body));
}
