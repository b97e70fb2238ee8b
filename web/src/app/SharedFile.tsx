// A file that `show --html` or `profile --html` wrote. It holds its data, and asks no server.
import { useEffect, useMemo } from "react";

import type { Answers, LogEvent } from "../api/shapes";
import { RunProfile } from "../profile/RunProfile";
import { Reader } from "../reader/Reader";
import { sharedSource } from "../reader/source";
import { Fallible } from "../ui/Fallible";
import { HasServer } from "../ui/links";
import { useKeys } from "./keys";

export type SharedAnswers = Partial<Answers> & { events: LogEvent[] };

export function SharedFile({ answers }: { answers: SharedAnswers }) {
  const { show, events, profile, "profile/prefix": prefix } = answers;
  const source = useMemo(() => show && sharedSource(show.session, events), [show, events]);
  useKeys();
  useEffect(() => {
    document.title = `${show?.session.title || "Shared"} · Annals`;
  }, [show]);
  return (
    <HasServer value={false}>
      <main className="shared">
        <Fallible>
          {source && <Reader source={source} />}
          {profile && (
            <div className="view">
              <RunProfile profile={profile} prefix={prefix} />
            </div>
          )}
        </Fallible>
      </main>
    </HasServer>
  );
}
