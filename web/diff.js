/** @import { FileEdit } from "./shapes" */
import { h } from "./dom.js";

/** @type {(before: string[], after: string[]) => string[]} */
function markedLines(before, after) {
  const shortest = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return [
    ...before.slice(0, head).map((line) => ` ${line}`),
    ...before.slice(head, before.length - tail).map((line) => `-${line}`),
    ...after.slice(head, after.length - tail).map((line) => `+${line}`),
    ...after.slice(after.length - tail).map((line) => ` ${line}`),
  ];
}

/** @type {(text: string) => string[]} */
const linesOf = (text) => (text ? text.replace(/\n$/, "").split("\n") : []);

/** @type {(edit: FileEdit) => string} */
function headingOf(edit) {
  if (edit.kind === "move") return `${edit.path} → ${edit.moved_to}`;
  return edit.kind === "remove" ? `${edit.path} (deleted)` : edit.path;
}

/** @type {(edits: FileEdit[]) => HTMLElement} */
export function diff(edits) {
  // The card's summary names the file already, which is enough if there is one.
  const hasHeadings = edits.some((edit) => edit.path !== edits[0].path || ["move", "remove"].includes(edit.kind));
  const lines = edits.flatMap((edit, at) => {
    const changes = markedLines(linesOf(edit.old), linesOf(edit.new)).map((line) => {
      if (line.startsWith("+")) return h("span", "added", line);
      return line.startsWith("-") ? h("span", "removed", line) : `${line}\n`;
    });
    const isNewFile = hasHeadings && (at === 0 || headingOf(edit) !== headingOf(edits[at - 1]));
    if (isNewFile) return [h("b", "", `${headingOf(edit)}\n`), ...changes];
    return at > 0 ? [h("span", "dim", "⋯\n"), ...changes] : changes;
  });
  return h("pre", "", lines);
}
