import { dim, h, row } from "./dom.js";
import { rounded } from "./format.js";

const shades = ["first", "second", "third"];
const columnsShown = 120;

/** @type {(shade: number, side: "width" | "height", share: number) => HTMLElement} */
function block(shade, side, share) {
  const element = h("div", `shade ${shades[shade]}`);
  element.style[side] = `${100 * share}%`;
  return element;
}

/**
 * @typedef {object} Chart
 * @property {string[]} names Of the parts of each column, from the bottom.
 * @property {{ label: string, parts: number[] }[]} columns
 * @property {(value: number) => string} [format]
 * @property {boolean} [isStrip]
 */

/** @param {Chart} chart */
export function stackedChart({ names, columns, format = rounded, isStrip = false }) {
  const step = Math.ceil(columns.length / columnsShown);
  const shown = columns.filter((_, at) => at % step === 0);
  const highest = Math.max(1, ...shown.map(({ parts }) => parts.reduce((a, b) => a + b)));
  const drawn = shown.map(({ label, parts }) => {
    const title = `${label}: ${parts.map((part, at) => `${format(part)} ${names[at]}`).join(", ")}`;
    return h("div", { title }, parts.map((part, at) => block(at, "height", part / highest)));
  });
  const legend = names.map((name, at) => h("span", "dim legend", h("span", `shade ${shades[at]}`), name));
  const picture = h("div", { class: isStrip ? "chart strip" : "chart", role: "img", "aria-label": names.join(", ") }, drawn);
  const axis = h("div", "axis", dim(shown.at(0)?.label), shown.length > 1 && dim(shown.at(-1)?.label));
  const plot = h("div", "", picture, axis);
  if (!isStrip) plot.style.maxWidth = `${Math.max(2, shown.length) * 91}px`;
  return h("div", "stack", row(legend, !isStrip && dim(`at most ${format(highest)}`), step > 1 && dim(`1 in ${step} shown`)), plot);
}

/** @param {{ label: string, value: number, text: string }[]} bars */
export function barChart(bars) {
  const longest = Math.max(1, ...bars.map(({ value }) => value));
  const sorted = [...bars].sort((a, b) => b.value - a.value);
  return h("div", "bars", sorted.flatMap(({ label, value, text }) => [h("span", "", label), h("div", "", block(0, "width", value / longest)), dim(text)]));
}

/** @param {Record<string, string>} values */
export const figures = (values) =>
  h("div", "card figures wide", Object.entries(values).map(([name, value]) => h("div", "", h("b", "", value), dim(name))));
