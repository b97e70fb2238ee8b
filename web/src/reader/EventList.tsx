// A session of any length: only the rows near the window are on the page.
import { useCallback, useEffect, useLayoutEffect, useMemo, useRef } from "react";
import { Virtualizer, type VirtualizerHandle } from "virtua";

import { onReaderInput, recall, remember, useVisit } from "../app/memory";
import { leavingAnchor, scrollToAnchor, type Anchor } from "./anchor";
import { EventRow } from "./EventRow";
import { paintMarks } from "./marks";
import { useShowingSeq, useSource } from "./source";

const usualRowPixels = 44;
const nearEndPixels = 40;

interface EventListProps {
  target?: number;
  /** Changes with each request to go to the target, also to the same one. */
  jumps: number;
  pattern?: RegExp;
  isFollowing: boolean;
  /** The reader has scrolled. */
  onScroll: (isAtEnd: boolean) => void;
  onPlace: (seq: number) => void;
}

export function EventList({ target, jumps, pattern, isFollowing, onScroll, onPlace }: EventListProps) {
  const source = useSource();
  const list = useRef<HTMLDivElement>(null);
  const rows = useRef<VirtualizerHandle>(null);
  const anchor = useRef<Anchor>(undefined);
  const lastOffset = useRef(0);
  const placeKey = `${useVisit()} place`;
  const showing = useShowingSeq(target);
  const targetRow = target === undefined ? undefined : source.rowOf(showing ?? target);

  const settle = useCallback(() => {
    if (!list.current || !rows.current) return;
    paintMarks(list.current, pattern);
    if (anchor.current) scrollToAnchor(list.current, rows.current, anchor.current);
  }, [pattern]);

  useLayoutEffect(() => {
    const left = recall<Anchor>(placeKey);
    if (isFollowing) anchor.current = { kind: "end" };
    else if (left) anchor.current = left;
    else if (targetRow !== undefined) anchor.current = { kind: "target", row: targetRow, pattern };
    else anchor.current = undefined;
    settle();
  }, [placeKey, isFollowing, targetRow, jumps, pattern, settle]);

  useEffect(() => {
    const element = list.current;
    if (!element?.firstElementChild) return;
    const leaving = new AbortController();
    let frame = 0;
    const settleSoon = () => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(settle);
    };
    const [changes, growth] = [new MutationObserver(settleSoon), new ResizeObserver(settleSoon)];
    changes.observe(element, { childList: true, subtree: true });
    growth.observe(element.firstElementChild);
    // Following ends only by scrolling up, which noteScroll sees.
    const release = () => anchor.current?.kind === "end" || (anchor.current = undefined);
    element.addEventListener(leavingAnchor, release, { signal: leaving.signal });
    onReaderInput(release, leaving.signal, element);
    element.addEventListener("focusin", release, { signal: leaving.signal });
    return () => {
      cancelAnimationFrame(frame);
      changes.disconnect();
      growth.disconnect();
      leaving.abort();
    };
  }, [settle]);

  function noteScroll(offset: number) {
    if (!rows.current) return;
    const { scrollSize, viewportSize } = rows.current;
    const row = rows.current.findItemIndex(offset);
    onPlace(source.seqAt(rows.current.findItemIndex(offset > 0 ? offset + nearEndPixels : 0)));
    const isAtEnd = offset + viewportSize > scrollSize - nearEndPixels;
    if (anchor.current?.kind === "end" && !isAtEnd && offset < lastOffset.current) anchor.current = undefined;
    lastOffset.current = offset;
    if (anchor.current) return;
    remember(placeKey, {
      kind: "place",
      row,
      offset: offset - rows.current.getItemOffset(row),
    } satisfies Anchor);
    onScroll(isAtEnd);
  }

  const data = useMemo(() => ({ length: source.rows }), [source.rows]);
  return (
    <div className="events" ref={list} tabIndex={0} role="region" aria-label="Events">
      <Virtualizer ref={rows} data={data} itemSize={usualRowPixels} bufferSize={600} onScroll={noteScroll}>
        {(_, row) => <EventRow key={row} seq={source.seqAt(row)} target={target} />}
      </Virtualizer>
    </div>
  );
}
