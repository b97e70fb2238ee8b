// Logs hold paths, globs, patterns and diffs that Markdown would take for markup and swallow. This
// plugin leaves all of those as they were written.
import type { Nodes, Parent, Root, RootContent } from "mdast";
import type {} from "remark-parse";
import type { Processor } from "unified";

const disabled = [
  "characterEscape",
  "characterReference",
  "definition",
  "gfmFootnoteDefinition",
  "setextUnderline",
];

function isMisread(node: Nodes, written: string, before: string): boolean {
  if (node.type === "emphasis") return written.startsWith("_") || /[^\s(["'“*]/.test(before);
  if (node.type === "strong") return written.startsWith("_") || before === "/";
  if (node.type === "list") return written.startsWith("+");
  if (node.type === "table")
    return node.children.some((row) => row.children.length > node.children[0].children.length);
  return node.type === "html";
}

// People type line breaks and mean them.
function withBreaks(text: string): RootContent[] {
  const pieces = text.split("\n").map((value): RootContent => ({ type: "text", value }));
  return pieces.flatMap((piece, at) => (at > 0 ? [{ type: "break" }, piece] : [piece]));
}

function mend(parent: Parent, source: string): void {
  const holdsBlocks = ["root", "blockquote", "listItem"].includes(parent.type);
  parent.children = parent.children.flatMap((node): RootContent[] => {
    const [start, end] = [node.position?.start.offset ?? 0, node.position?.end.offset ?? 0];
    const written = source.slice(start, end);
    if (isMisread(node, written, source.charAt(start - 1)))
      return holdsBlocks ? [{ type: "code", value: written }] : withBreaks(written);
    if ("children" in node) mend(node, source);
    return node.type === "text" ? withBreaks(node.value) : [node];
  });
}

export function faithful(this: Processor) {
  (this.data().micromarkExtensions ??= []).push({ disable: { null: disabled } });
  return (tree: Root, file: { toString: () => string }) => mend(tree, file.toString());
}
