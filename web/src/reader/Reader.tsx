// A session under a header that stays, with its outline beside it.
import { use, useCallback, useMemo, useState, type ReactNode } from "react";

import type { Session } from "../api/shapes";
import { replaceParams, usePlace } from "../app/address";
import { remember, useVisit, useVisitState } from "../app/memory";
import { costText, counted, dotted, exact, when } from "../ui/format";
import { HasServer } from "../ui/links";
import { Empty, Notice, Tag } from "../ui/parts";
import { isActive } from "../ui/SessionList";
import { EventList } from "./EventList";
import { Sought } from "./eventParts";
import { FindBar } from "./FindBar";
import { patternFor } from "./marks";
import { Outline } from "./Outline";
import { SourceContext, type Source } from "./source";

function describe(session: Session, rows: number): string {
  const size = `${rows < session.events ? `${exact(rows)} of ` : ""}${counted(session.events, "event")}`;
  const cost = session.cost_usd !== null && costText(session);
  return dotted(when(session.started), session.branch, size, cost);
}

interface ReaderProps {
  source: Source;
  actions?: ReactNode;
  relatives?: ReactNode;
}

export function Reader({ source, actions, relatives }: ReaderProps) {
  const { session, rows } = source;
  const { at, find, mark } = usePlace().params;
  const target = Number(at) || undefined;
  const pattern = useMemo(() => patternFor(find ? [find] : (mark?.split("\n") ?? [])), [find, mark]);
  const isLive = use(HasServer) && isActive(session);
  const [isFollowing, setFollowing] = useVisitState("following", false);
  const [jumps, setJumps] = useState(0);
  const [place, setPlace] = useState(target ?? 1);
  const visit = useVisit();
  const sought = useMemo(() => ({ pattern, jumps }), [pattern, jumps]);

  const jump = useCallback(
    (seq: number) => {
      remember(`${visit} place`, undefined);
      setFollowing(false);
      setJumps((count) => count + 1);
      replaceParams({ at: String(seq) });
    },
    [visit, setFollowing],
  );

  return (
    <SourceContext value={source}>
      <div className="reader">
        <div className="reader-head">
          <div className="row wraps">
            <h1 className="cut" title={session.title}>
              {session.title || session.id}
            </h1>
            {actions}
          </div>
          <div className="row wraps">
            <Tag>{session.host}</Tag>
            {isLive && <Tag tone="good">active</Tag>}
            <span className="dim">{describe(session, rows)}</span>
            {relatives}
          </div>
          <div className="row wraps">
            {rows > 0 && <FindBar target={target} place={place} onJump={jump} />}
            {(isLive || isFollowing) && (
              <button type="button" aria-pressed={isFollowing} onClick={() => setFollowing(!isFollowing)}>
                Follow
              </button>
            )}
          </div>
          {target !== undefined && target > session.events && (
            <Notice>This session has no event {target}.</Notice>
          )}
        </div>
        {rows === 0 ? (
          <Empty>This session has no events.</Empty>
        ) : (
          <Sought value={sought}>
            <EventList
              target={target}
              jumps={jumps}
              pattern={pattern}
              isFollowing={isFollowing}
              onScroll={(isAtEnd) => isFollowing !== (isAtEnd && isLive) && setFollowing(!isFollowing)}
              onPlace={setPlace}
            />
            <Outline place={place} onJump={jump} />
          </Sought>
        )}
      </div>
    </SourceContext>
  );
}
