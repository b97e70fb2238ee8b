// What the rows of all kinds of event share.
import { createContext, use, useLayoutEffect, useRef, useState, type ReactNode } from "react";

import type { LogEvent, Session } from "../api/shapes";
import { address, eventAddress } from "../app/address";
import { useVisitState } from "../app/memory";
import { CopyButton } from "../ui/buttons";
import { Code } from "../ui/Code";
import { timeOfDay, when } from "../ui/format";
import { HasServer, Link } from "../ui/links";
import { Tag } from "../ui/parts";
import { useSource } from "./source";

/** The sessions that this one started. Undefined where that is not known. */
export const Children = createContext<Session[] | undefined>(undefined);

/** What was searched for, and how many jumps have been made. */
export const Sought = createContext<{ pattern?: RegExp; jumps: number }>({ jumps: 0 });

/** Whether a row is unfolded. It is kept outside the row, which is dropped when it scrolls away. */
export function useUnfolded(seq: number, isTarget: boolean, isUsually: boolean) {
  const { jumps } = use(Sought);
  return useVisitState(isTarget ? `target ${seq} ${jumps}` : `event ${seq}`, isTarget || isUsually);
}

interface EventTextProps {
  event: LogEvent;
  isTarget: boolean;
  className?: string;
  children: ReactNode;
}

/** A search matches an event as it was written. If the match is not in what is drawn, that is shown too. */
export function EventText({ event, isTarget, className, children }: EventTextProps) {
  const { pattern } = use(Sought);
  const drawn = useRef<HTMLDivElement>(null);
  const [hidesMatch, setHidesMatch] = useState(false);
  useLayoutEffect(() => {
    const holds = (text = "") => pattern !== undefined && text.search(pattern) >= 0;
    setHidesMatch(isTarget && holds(event.text) && !holds(drawn.current?.textContent ?? ""));
  }, [event.text, isTarget, pattern, children]);
  return (
    <div data-text>
      <div ref={drawn} className={className}>
        {children}
      </div>
      {hidesMatch && (
        <div className="as-written">
          <b className="dim">As written</b>
          <Code text={event.text} />
        </div>
      )}
    </div>
  );
}

export function EventTools({ event, text = event.text }: { event: LogEvent; text?: string }) {
  const { session } = useSource();
  const place = `#${event.seq}`;
  return (
    <span className="tools dim">
      <CopyButton text={text} isQuiet />
      <span title={when(event.time)}>{timeOfDay(event.time)}</span>
      {use(HasServer) ? <a href={eventAddress(session.id, event.seq)}>{place}</a> : place}
    </span>
  );
}

export function SubagentLink({ id }: { id: string }) {
  const child = use(Children)?.find((known) => known.id === id);
  if (!child) return <Tag>subagent</Tag>;
  return <Link to={address("session", id)}>subagent</Link>;
}

interface FoldedProps {
  isOpen: boolean;
  onToggle: (isOpen: boolean) => void;
  summary: ReactNode;
  /** Beside the summary, since a button must hold no link. */
  links?: ReactNode;
  children: ReactNode;
}

export function Folded({ isOpen, onToggle, summary, links, children }: FoldedProps) {
  return (
    <div className={`folded ${isOpen ? "open" : ""}`}>
      <div className="folded-head">
        <button type="button" aria-expanded={isOpen} onClick={() => onToggle(!isOpen)} data-stop>
          {summary}
        </button>
        {links}
      </div>
      {isOpen && children}
    </div>
  );
}
