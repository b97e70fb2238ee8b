// Finds text in the whole session, of which the browser's own search sees only a few rows.
import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef, type FormEvent } from "react";

import { replaceParams, usePlace } from "../app/address";
import { useVisitState } from "../app/memory";
import { counted, exact } from "../ui/format";
import { useSettled } from "../ui/settled";
import { revealMatch } from "./anchor";
import { patternFor } from "./marks";
import { useSource } from "./source";

interface FindBarProps {
  target?: number;
  /** The event that is in view. */
  place: number;
  onJump: (seq: number) => void;
}

function Find({ target = 0, place, onJump }: FindBarProps) {
  const { session, version, find } = useSource();
  const typed = usePlace().params.find ?? "";
  const text = useSettled(typed);
  const { data: matches, error } = useQuery({
    queryKey: ["find", session.id, version, text],
    queryFn: ({ signal }) => find(text, signal),
    enabled: text !== "",
    placeholderData: (earlier, query) => (query?.queryKey[3] === text ? earlier : undefined),
  });
  const found = text === typed ? matches : undefined;

  // Typing leads to the first match, but a reload or a longer log must not.
  const awaitsFirst = useRef(false);
  useEffect(() => {
    if (!found || !awaitsFirst.current) return;
    awaitsFirst.current = false;
    if (found.length) onJump(found.find((seq) => seq >= place) ?? found[0]);
  }, [found, place, onJump]);

  function step(isForward: boolean) {
    const pattern = patternFor([text]);
    if (!found?.length || (pattern && revealMatch(pattern, isForward))) return;
    if (isForward) onJump(found.find((seq) => seq > target) ?? found[0]);
    else onJump(found.findLast((seq) => seq < target) ?? found[found.length - 1]);
  }

  const at = found?.indexOf(target) ?? -1;
  return (
    <form className="row find" role="search" onSubmit={(event) => event.preventDefault()}>
      <input
        type="search"
        aria-label="Find in this session"
        placeholder="Find in this session"
        value={typed}
        onChange={(event) => {
          awaitsFirst.current = true;
          replaceParams({ find: event.target.value, mark: "" });
        }}
        onKeyDown={(event) => event.key === "Enter" && step(!event.shiftKey)}
      />
      <span className="dim" role="status">
        {error?.message}
        {typed && found && `${at < 0 ? "" : `${exact(at + 1)} of `}${counted(found.length, "event")}`}
      </span>
      <button type="button" aria-label="Previous match" disabled={!found?.length} onClick={() => step(false)}>
        ↑
      </button>
      <button type="button" aria-label="Next match" disabled={!found?.length} onClick={() => step(true)}>
        ↓
      </button>
    </form>
  );
}

function GoTo({ onJump }: FindBarProps) {
  const { rows, seqAt } = useSource();
  const [number, setNumber] = useVisitState("go to", "");
  function go(event: FormEvent) {
    event.preventDefault();
    onJump(Number(number));
  }
  return (
    <form className="row" onSubmit={go}>
      <input
        type="number"
        aria-label="Go to event"
        placeholder="Go to #"
        required
        min={seqAt(0)}
        max={seqAt(rows - 1)}
        value={number}
        onChange={(event) => setNumber(event.target.value)}
      />
      <button type="button" onClick={() => onJump(seqAt(0))}>
        Start
      </button>
      <button type="button" onClick={() => onJump(seqAt(rows - 1))}>
        End
      </button>
    </form>
  );
}

export function FindBar(props: FindBarProps) {
  return (
    <>
      <Find {...props} />
      <GoTo {...props} />
    </>
  );
}
