// A session on the server, followed as its log grows.
import { useEffect, useMemo } from "react";

import { ask, useAnswer } from "../api/client";
import type { Session } from "../api/shapes";
import { address, eventAddress, type Place } from "../app/address";
import { Answered } from "../ui/Answered";
import { CopyButton, ShareButton } from "../ui/buttons";
import { counted, shortId } from "../ui/format";
import { Empty } from "../ui/parts";
import { Children } from "./eventParts";
import { Reader } from "./Reader";
import { servedSource } from "./source";

const followMs = 1500;

function ParentLink({ session, parent }: { session: Session; parent: string }) {
  const starts = useAnswer("show?numbers", { session: parent, subagent: session.id, numbers: true });
  const [seq] = starts.data?.numbers ?? [];
  const role = session.subagent ? "Subagent" : "Fork";
  if (starts.error) return <span className="dim">{`${role} of ${shortId(parent)}, which is not here`}</span>;
  return (
    <a
      href={seq ? eventAddress(parent, seq) : address("session", parent)}
    >{`${role} of ${shortId(parent)}`}</a>
  );
}

function ChildChoice({ sessions }: { sessions: Session[] }) {
  const subagents = sessions.filter(({ subagent }) => subagent).length;
  const forks = sessions.length - subagents;
  const label = [subagents && counted(subagents, "subagent"), forks && counted(forks, "fork")];
  return (
    <details className="menu">
      <summary>{label.filter(Boolean).join(", ")}</summary>
      <ul>
        {sessions.toReversed().map(({ id, title }) => (
          <li key={id}>
            <a href={address("session", id)}>{title || id}</a>
          </li>
        ))}
      </ul>
    </details>
  );
}

function ServedReader({ session }: { session: Session }) {
  const source = useMemo(() => servedSource(session), [session]);
  const children = useAnswer("sessions", { parent: session.id }, { every: 3 * followMs }).data?.sessions;
  useEffect(() => {
    document.title = `${session.title || session.id} · Annals`;
  }, [session.title, session.id]);
  return (
    <Children value={children}>
      <Reader
        source={source}
        actions={
          <>
            <a className="button" href={address("profile", session.id)}>
              Profile
            </a>
            {session.resume && <CopyButton text={session.resume} label="Copy resume command" />}
            <ShareButton
              name={`annals-${shortId(session.id)}`}
              page={() => ask("show?html", { session: session.id, html: true })}
            />
          </>
        }
        relatives={
          <>
            {session.parent && <ParentLink session={session} parent={session.parent} />}
            {children && children.length > 0 && <ChildChoice sessions={children} />}
          </>
        }
      />
    </Children>
  );
}

export function SessionView({ id }: Place) {
  const query = useAnswer("sessions", { session: id || "last" }, { every: followMs });
  return (
    <div className="filling">
      <Answered query={query}>
        {({ sessions: [session] }) =>
          session ? (
            <ServedReader key={session.id} session={session} />
          ) : (
            <Empty>This session has no events.</Empty>
          )
        }
      </Answered>
    </div>
  );
}
