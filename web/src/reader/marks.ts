// Highlights what was searched for, wherever Markdown and syntax colours have split it.

const maxMarksInRow = 500;

const escaped = (text: string) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

export function patternFor(texts: string[]): RegExp | undefined {
  const wanted = texts.filter((text) => text.trim()).sort((a, b) => b.length - a.length);
  return wanted.length ? new RegExp(wanted.map(escaped).join("|"), "giu") : undefined;
}

export function rangesIn(element: Element, pattern: RegExp): Range[] {
  const pieces: { node: Node; end: number }[] = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let text = "";
  while (walker.nextNode()) {
    text += walker.currentNode.nodeValue ?? "";
    pieces.push({ node: walker.currentNode, end: text.length });
  }
  let at = 0;
  // Offsets are asked for in rising order.
  function pointAt(offset: number, isEnd: boolean): [Node, number] {
    while (pieces[at].end < offset + (isEnd ? 0 : 1)) ++at;
    const { node, end } = pieces[at];
    return [node, offset - (end - (node.nodeValue?.length ?? 0))];
  }
  const ranges: Range[] = [];
  for (const match of text.matchAll(pattern)) {
    const range = new Range();
    range.setStart(...pointAt(match.index, false));
    range.setEnd(...pointAt(match.index + match[0].length, true));
    if (ranges.push(range) === maxMarksInRow) break;
  }
  return ranges;
}

export function paintMarks(list: Element, pattern: RegExp | undefined): void {
  const texts = [...list.querySelectorAll("[data-text]")];
  const ranges = pattern ? texts.flatMap((text) => rangesIn(text, pattern)) : [];
  if ("highlights" in CSS) CSS.highlights.set("match", new Highlight(...ranges));
}
