// Rows get their heights only as they load, so a place in the list is held until the reader moves.
import type { VirtualizerHandle } from "virtua";

import { rangesIn } from "./marks";

export type Anchor =
  | { kind: "end" }
  | { kind: "place"; row: number; offset: number }
  | { kind: "target"; row: number; pattern?: RegExp };

const marginPixels = 12;

/** How far below its row's top the target's first match lies, or else the target itself. */
function depthOfMatch(list: HTMLElement, pattern: RegExp | undefined): number {
  const target = list.querySelector(".target");
  const row = target?.closest(".event");
  if (!target || !row) return 0;
  const text = target.matches("[data-text]") ? target : target.querySelector("[data-text]");
  const [match] = text && pattern ? rangesIn(text, pattern) : [];
  return (match ?? target).getBoundingClientRect().top - row.getBoundingClientRect().top;
}

export function scrollToAnchor(list: HTMLElement, rows: VirtualizerHandle, anchor: Anchor): void {
  if (anchor.kind === "end") {
    list.scrollTop = list.scrollHeight;
  } else if (anchor.kind === "place") {
    list.scrollTop = rows.getItemOffset(anchor.row) + anchor.offset;
  } else {
    const depth = depthOfMatch(list, anchor.pattern);
    const isInSight = depth < 0.7 * list.clientHeight;
    list.scrollTop =
      rows.getItemOffset(anchor.row) + (isInSight ? -marginPixels : depth - list.clientHeight / 3);
  }
}

/** An event on the list, which says that its place is no longer to be held. */
export const leavingAnchor = "leavinganchor";

/** Scrolls to the target's next match that is out of sight. Returns false if it has none. */
export function revealMatch(pattern: RegExp, isForward: boolean): boolean {
  const list = document.querySelector(".events");
  const text = list?.querySelector(".target [data-text]");
  if (!list || !text) return false;
  const area = list.getBoundingClientRect();
  const boxes = rangesIn(text, pattern).map((range) => range.getBoundingClientRect());
  const next = isForward
    ? boxes.find(({ bottom }) => bottom > area.bottom)
    : boxes.findLast(({ top }) => top < area.top);
  if (!next) return false;
  list.dispatchEvent(new Event(leavingAnchor));
  list.scrollTop += next.top - area.top - list.clientHeight / 3;
  return true;
}
