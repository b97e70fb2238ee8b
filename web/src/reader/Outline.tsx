// The session's prompts and compactions, to jump between.
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { VList, type VListHandle } from "virtua";

import { Problem } from "../ui/Answered";
import { outlineCharacters, useEvent, useSource } from "./source";

interface OutlineProps {
  /** The event that is in view. */
  place: number;
  onJump: (seq: number) => void;
}

export function Outline({ place, onJump }: OutlineProps) {
  const { session, outline } = useSource();
  const list = useRef<VListHandle>(null);
  // It reads the whole session, so the events that are to be shown go first.
  const hasEvents = useEvent(place).event !== undefined;
  const { data: entries = [], error } = useQuery({
    queryKey: ["outline", session.id, session.prompts],
    queryFn: ({ signal }) => outline(signal),
    enabled: hasEvents,
    placeholderData: keepPreviousData,
    structuralSharing: false,
    staleTime: Infinity,
  });
  const current = entries.findLastIndex(({ seq }) => seq <= place);
  useEffect(() => {
    list.current?.scrollToIndex(Math.max(0, current), { align: "nearest" });
  }, [current]);
  return (
    <nav className="outline" aria-label="Prompts">
      <h2>Prompts</h2>
      {error && <Problem error={error} />}
      <VList ref={list} data={entries} itemSize={48}>
        {({ seq, kind, text }, at) => (
          <button
            key={seq}
            type="button"
            className={kind}
            aria-current={at === current}
            onClick={() => onJump(seq)}
          >
            <span>{kind === "prompt" ? text.slice(0, outlineCharacters) : "Compacted"}</span>
          </button>
        )}
      </VList>
    </nav>
  );
}
