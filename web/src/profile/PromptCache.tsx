// Every turn's prompt, how much of it was cached, and where a prompt stopped matching the one before.
import { use, useMemo } from "react";

import type { Prefix, Profile } from "../api/shapes";
import { eventAddress } from "../app/address";
import { BarChart, type Bars } from "../ui/BarChart";
import { Diff } from "../ui/Diff";
import { exact, inWords, rounded } from "../ui/format";
import { EventLink, HasServer } from "../ui/links";
import { Fold, List, Panel, Tag } from "../ui/parts";
import { Table } from "../ui/Table";

function barsOf({ cache, session }: Profile, hasLinks: boolean): Bars {
  const uncached = (isMiss: boolean) =>
    cache.map(({ verdict, prompt_tokens: prompt, cached_tokens: cached }) =>
      cached !== null && isLoss(verdict) === isMiss ? Math.max(0, (prompt ?? 0) - cached) : 0,
    );
  const series = [
    { name: "Cached", values: cache.map((turn) => turn.cached_tokens ?? 0) },
    { name: "New", values: uncached(false) },
    { name: "Not cached, in a miss", values: uncached(true) },
    {
      name: "Cache unknown",
      values: cache.map((turn) => (turn.cached_tokens === null ? (turn.prompt_tokens ?? 0) : 0)),
    },
  ];
  return {
    labels: cache.map((_, at) => String(at + 1)),
    series: series.filter(({ values }, at) => at < 3 || values.some(Boolean)),
    xTitle: "Turn",
    yTitle: "Prompt tokens",
    tick: rounded,
    exactly: exact,
    addressOf: (at) => (hasLinks && cache[at].seq ? eventAddress(session, cache[at].seq) : undefined),
  };
}

const isLoss = (verdict: string) => verdict === "miss" || verdict === "partial";

function Turns({ name, profile, onlyLosses }: { name: string; profile: Profile; onlyLosses?: boolean }) {
  const turns = profile.cache.map((turn, at) => ({ ...turn, number: at + 1 }));
  return (
    <Table
      name={name}
      usual={onlyLosses ? 10 : 100}
      rows={turns.filter(({ verdict }) => !onlyLosses || isLoss(verdict))}
      columns={[
        { name: "Turn", cell: ({ number }) => number },
        { name: "Event", cell: ({ seq }) => seq && <EventLink session={profile.session} seq={seq} /> },
        { name: "Cache", cell: ({ verdict, estimated }) => (estimated ? `${verdict} (estimated)` : verdict) },
        { name: "Prompt tokens", cell: (turn) => exact(turn.prompt_tokens), isNumber: true },
        { name: "Cached", cell: (turn) => exact(turn.cached_tokens), isNumber: true },
      ]}
    />
  );
}

export function PromptCache({ profile }: { profile: Profile }) {
  const hasLinks = use(HasServer);
  const bars = useMemo(() => barsOf(profile, hasLinks), [profile, hasLinks]);
  const count = (wanted: string) => profile.cache.filter(({ verdict }) => verdict === wanted).length;
  const isKnown = count("hit") + count("partial") + count("miss") > 0;
  const isEstimate = profile.cache.some(({ estimated }) => estimated);
  const tally = `${count("hit")} hit, ${count("partial")} partial, ${count("miss")} missed`;
  return (
    <Panel
      title="Prompt tokens by turn"
      aside={
        isKnown && (
          <span className="dim">{isEstimate ? `${tally}, estimated from prefill times` : tally}</span>
        )
      }
    >
      {profile.cache.some((turn) => turn.prompt_tokens) ? (
        <>
          <BarChart label="Prompt tokens by turn" bars={bars} />
          {count("partial") + count("miss") > 0 && <Turns name="Cache misses" profile={profile} onlyLosses />}
          <Fold title="Every turn">
            <Turns name="Every turn" profile={profile} />
          </Fold>
        </>
      ) : (
        <p className="dim">The log has no counts of tokens.</p>
      )}
    </Panel>
  );
}

/** Only a recorded run holds its prompts as they were sent. */
export function PromptChanges({ prefix }: { prefix: Prefix }) {
  const pairs = prefix.families.flatMap((family) => family.pairs).filter(({ cause }) => cause);
  const changed = pairs.filter(({ cause }) => cause !== "appended");
  if (!pairs.length) return null;
  return (
    <Panel title="Where the prompt changed">
      {!changed.length && <p className="dim">Each prompt only added to the one before.</p>}
      <List name="prompt changes" items={changed} usual={5}>
        {(pair) => (
          <div className="record">
            <div className="row wraps">
              <b>{`Requests ${pair.earlier} and ${pair.later}`}</b>
              {pair.part && <span className="dim">{`${pair.part}, line ${pair.line}`}</span>}
              <Tag tone="warm">likely cause: {inWords(pair.cause ?? "")}</Tag>
            </div>
            <Diff before={pair.before ?? ""} after={pair.after ?? ""} />
          </div>
        )}
      </List>
    </Panel>
  );
}
