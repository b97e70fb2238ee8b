// What the rows of all kinds of event share.
import { createContext, use, type ReactNode } from "react";

import type { LogEvent, Session } from "../api/shapes";
import { address, eventAddress } from "../app/address";
import { useVisitState } from "../app/memory";
import { CopyButton } from "../ui/buttons";
import { timeOfDay, when } from "../ui/format";
import { HasServer, Link } from "../ui/links";
import { Tag } from "../ui/parts";
import { useSource } from "./source";

/** The sessions that this one started. Undefined where that is not known. */
export const Children = createContext<Session[] | undefined>(undefined);

/** Whether a row is unfolded. It is kept outside the row, which is dropped when it scrolls away. */
export function useUnfolded(seq: number, isTarget: boolean, isUsually: boolean) {
  return useVisitState(`${isTarget ? "target" : "event"} ${seq}`, isTarget || isUsually);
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
