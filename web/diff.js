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

/** @param {string} text A call's arguments, as "name: value" lines. */
function changedLines(text) {
  if (/^(@@|\+\+\+ |\*\*\* (Update|Add) File)/m.test(text)) return text.split("\n");
  const parts = text.split(/\n?^(old_?str(?:ing)?|new_?str(?:ing)?|old_?text|new_?text|content|file_text|file_?path|path|replace_?all): ?/im);
  /** @type {string[][]} */
  const changes = [];
  /** @type {string[]} */
  let before = [];
  for (let at = 1; at < parts.length; at += 2) {
    const lines = parts[at + 1].split("\n");
    if (parts[at].startsWith("old")) before = lines;
    else if (/^(new|content|file_text)/.test(parts[at])) changes.push(markedLines(before.splice(0), lines));
  }
  return changes.flat();
}

/** @param {string} text Of a call that edits. */
export function diff(text) {
  const lines = changedLines(text).map((line) => {
    if (line.startsWith("+")) return h("span", "added", line);
    return line.startsWith("-") ? h("span", "removed", line) : `${line}\n`;
  });
  return h("pre", "", lines.length ? lines : text);
}
