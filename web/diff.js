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

/**
 * A call's arguments are "name: value" lines, and a file's own lines may look the same. So this
 * gives nothing unless it can account for all of the text.
 * @type {(text: string, paths: string[]) => string[]}
 */
function changedLines(text, paths) {
  if (/^(\w+: )?(\*\*\* Begin Patch|diff --git|--- )/.test(text)) return text.split("\n");
  const isSetting = (/** @type {string} */ line) =>
    paths.includes(line.replace(/^(file_?path|path): /i, "")) || /^(replace_?all|allow_multiple|expected_replacements): \w+$/i.test(line);
  const lines = text.split("\n");
  while (lines.length && isSetting(lines[0])) lines.shift();
  while (lines.length && isSetting(lines[lines.length - 1])) lines.pop();
  const rest = lines.join("\n");
  if (/^(content|file_text): /.test(rest)) return markedLines([], rest.replace(/^\w+: /, "").split("\n"));

  const [unknown, ...parts] = rest.split(/\n?^((?:old|new)_?(?:string|str|text)|instruction):(?: |$)/im);
  const valuesOf = (/** @type {string} */ name) =>
    parts.filter((_, at) => at % 2 && parts[at - 1].startsWith(name)).map((value) => value.split("\n").filter((line) => !isSetting(line)));
  const [before, after] = [valuesOf("old"), valuesOf("new")];
  if (!/^(edits:\s*)?$/.test(unknown) || before.length !== after.length) return [];
  const notes = valuesOf("instruction").flat().map((line) => ` ${line}`);
  return [...notes, ...before.flatMap((old, at) => markedLines(old, after[at]))];
}

/** @type {(text: string, paths: string[]) => HTMLElement} */
export function diff(text, paths) {
  const lines = changedLines(text, paths).map((line) => {
    if (line.startsWith("+")) return h("span", "added", line);
    return line.startsWith("-") ? h("span", "removed", line) : `${line}\n`;
  });
  return h("pre", "", lines.length ? lines : text);
}
