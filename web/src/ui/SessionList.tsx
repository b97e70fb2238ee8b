import { useAnswer } from "../api/client";
import type { Session, Values } from "../api/shapes";
import { address } from "../app/address";
import { useVisitState } from "../app/memory";
import { Answered } from "./Answered";
import { costText, counted, dotted, when } from "./format";
import { Empty, ShowMore, Tag } from "./parts";

// A log does not say whether its agent still runs, only when it last wrote.
const activeForMs = 5 * 60_000;

export const isActive = ({ ended }: Session) =>
  ended !== null && Date.now() - Date.parse(ended) < activeForMs;

export function SessionRows({ sessions }: { sessions: Session[] }) {
  const spansProjects = new Set(sessions.map(({ workspace }) => workspace)).size > 1;
  return (
    <ul className="rows">
      {sessions.map((session) => (
        <li key={`${session.host} ${session.id}`}>
          <a href={address("session", session.id)} data-stop>
            <span className="row">
              <b className="cut">{session.title || session.id}</b>
              {isActive(session) && <Tag tone="good">active</Tag>}
              {session.subagent && <Tag>subagent</Tag>}
              <Tag>{session.host}</Tag>
            </span>
            <span className="dim">
              {dotted(
                when(session.ended),
                spansProjects && session.workspace.split("/").at(-1),
                session.branch,
                counted(session.prompts, "prompt"),
                counted(session.tool_calls, "tool call"),
                session.cost_usd !== null && costText(session),
              )}
            </span>
          </a>
        </li>
      ))}
    </ul>
  );
}

export function SessionList({ filters, usual, every }: { filters: Values; usual: number; every?: number }) {
  const [limit, setLimit] = useVisitState("sessions", usual);
  const query = useAnswer("sessions", { ...filters, limit, timeout: "4s" }, { every, growsBy: "limit" });
  const isFiltered = Object.values(filters).some(Boolean);
  return (
    <Answered query={query}>
      {({ sessions, total }) => (
        <>
          {total === 0 && isFiltered && <Empty>No session fits these filters.</Empty>}
          {total === 0 && !isFiltered && (
            <Empty>
              No agent has worked in this project yet. Another can be chosen at the top of the page.
            </Empty>
          )}
          <SessionRows sessions={sessions} />
          {sessions.length < total && (
            <ShowMore shown={sessions.length} total={total} onClick={() => setLimit(3 * limit)} />
          )}
        </>
      )}
    </Answered>
  );
}
