// Where one run's time, tokens and money went.
import { useMemo, type ReactNode } from "react";

import { findingText } from "../api/messages";
import type { Generation, Prefix, Profile, Work } from "../api/shapes";
import { BarChart, type Bars } from "../ui/BarChart";
import { counted, duration, exact, inWords, shortId } from "../ui/format";
import { EventLink } from "../ui/links";
import { Figures, List, Notice, Panel, Tag } from "../ui/parts";
import { Table, type Column } from "../ui/Table";
import { costFigure, SlowestCalls, TimeSplit, workParts } from "./profileParts";
import { PromptCache, PromptChanges } from "./PromptCache";

// Far above any real text. More than this means that the log's count of tokens is short.
const maxBytesPerToken = 20;

function timelineBars({ timeline, time }: Profile): Bars {
  return {
    labels: timeline.map((_, at) => duration((at * (time.wall_ms ?? 0)) / timeline.length)),
    series: [
      {
        name: time.estimated ? "Provider (estimated)" : "Provider",
        values: timeline.map((slice) => slice.provider_ms),
      },
      { name: "Tools", values: timeline.map((slice) => slice.tools_ms) },
      { name: "Idle", values: timeline.map((slice) => slice.idle_ms), isFaint: true },
    ],
    xTitle: "Since the start",
    yTitle: "Time",
    tick: duration,
    exactly: duration,
  };
}

function Time({ profile }: { profile: Profile }) {
  const { time } = profile;
  const bars = useMemo(() => timelineBars(profile), [profile]);
  const phases = Object.entries(time.by_phase);
  const phaseColumn = ([key, name]: [keyof Work, string]): Column<[string, Work]> => ({
    name,
    cell: ([, work]) => duration(work[key]),
    isNumber: true,
  });
  return (
    <Panel title="Where the time went">
      {profile.timeline.length > 0 && <BarChart label="Time from start to end" bars={bars} />}
      <TimeSplit
        time={time}
        whole={time.wall_ms ?? time.work_ms}
        more={[
          ["Idle", time.idle_ms],
          ["Of the provider’s: prefill", time.prefill_ms],
          ["Of the provider’s: generation", time.generation_ms],
          ["Of the provider’s: loading", time.load_ms],
        ]}
      />
      {phases.length > 0 && (
        <Table
          name="Phases"
          rows={phases}
          columns={[
            { name: "Phase", cell: ([name]) => name },
            phaseColumn(["work_ms", "Total"]),
            ...workParts.map(phaseColumn),
          ]}
        />
      )}
    </Panel>
  );
}

function GenerationTable({ by, sums }: { by: string; sums: Record<string, Generation> }) {
  return (
    <Table
      name={`Generation by ${by.toLowerCase()}`}
      rows={Object.entries(sums)}
      columns={[
        { name: by, cell: ([name]) => inWords(name) },
        { name: "Tokens", cell: ([, sum]) => exact(sum.output_tokens), isNumber: true },
        { name: "Time", cell: ([, sum]) => duration(sum.duration_ms), isNumber: true },
        { name: "Turns", cell: ([, sum]) => exact(sum.turns), isNumber: true },
        { name: "Bytes written", cell: ([, sum]) => exact(sum.write_bytes), isNumber: true },
        { name: "Bytes edited", cell: ([, sum]) => exact(sum.edit_bytes), isNumber: true },
      ]}
    />
  );
}

function Growth({ profile: { history, session } }: { profile: Profile }) {
  const { tool_results: results, model_text: text, prompts } = history.growth_tokens;
  return (
    <Panel title="What the history grew from" aside={<Tag tone="warm">estimated</Tag>}>
      <p>
        {`About ${counted(results, "token")} of tool results, ${exact(text)} of the model’s text, and ${exact(prompts)} of prompts.`}
        {history.resent_tokens !== null &&
          ` The results were resent as ${counted(history.resent_tokens, "token")}; clipping each to ${counted(history.clip_bytes, "byte")} would have saved ${exact(history.saved_tokens)}.`}
      </p>
      {history.largest_results.length > 0 && (
        <Table
          name="The largest tool results"
          rows={history.largest_results}
          columns={[
            { name: "Result", cell: ({ seq }) => <EventLink session={session} seq={seq} /> },
            { name: "Bytes", cell: ({ bytes }) => exact(bytes), isNumber: true },
            { name: "Tokens resent", cell: (result) => exact(result.resent_tokens), isNumber: true },
            { name: "Saved if clipped", cell: (result) => exact(result.saved_tokens), isNumber: true },
            { name: "Call", cell: ({ call }) => <code>{call}</code> },
          ]}
        />
      )}
    </Panel>
  );
}

function Floor({ floor }: { floor: NonNullable<Profile["floor"]> }) {
  const speed = `${floor.estimated ? "an estimated " : ""}${floor.tokens_per_second} tokens a second`;
  const verdict = floor.reachable ? "is within reach" : "cannot be reached";
  return (
    <Panel title="The least time that it could take">
      <p>
        {floor.floor_ms === null
          ? "Unknown: the log must give both the output tokens and the time that they took."
          : `At ${speed}, its output cannot take less than ${duration(floor.floor_ms)}. A target of ${duration(floor.target_ms)} ${verdict}: it needs ${floor.needed_tokens_per_second} tokens a second.`}
        {!floor.completed && " The run did not complete, so a whole one would take longer."}
      </p>
    </Panel>
  );
}

function Findings({ profile: { findings } }: { profile: Profile }) {
  const withCode = (text: string) =>
    text.split("`").map((piece, at) => (at % 2 ? <code key={at}>{piece}</code> : piece));
  return (
    <Panel title="What would save the most">
      {!findings.length && <p className="dim">Nothing stands out.</p>}
      <List name="findings" items={findings}>
        {({ text, saves_ms: ms, saves_tokens: tokens }) => (
          <p>
            <b>Up to {ms ? duration(ms) : counted(tokens ?? 0, "token")}:</b> {withCode(findingText(text))}
          </p>
        )}
      </List>
    </Panel>
  );
}

interface RunProfileProps {
  profile: Profile;
  prefix?: Prefix;
  actions?: ReactNode;
}

export function RunProfile({ profile, prefix, actions }: RunProfileProps) {
  const { session, time, generation } = profile;
  return (
    <>
      <div className="row wraps">
        <h1>Profile of {shortId(session)}</h1>
        <Tag>{profile.host}</Tag>
        <Tag tone={profile.status === "failed" ? "bad" : undefined}>
          {[profile.status, profile.failure].filter(Boolean).join(": ")}
        </Tag>
        <span className="grows" />
        {actions}
      </div>
      <Figures
        figures={[
          ["From start to end", duration(time.wall_ms)],
          ["At work", duration(time.work_ms), time.estimated && "partly estimated"],
          [
            "Tokens generated",
            exact(generation.output_tokens),
            `in ${counted(generation.turns, "turn")}, by the log’s count`,
          ],
          costFigure(profile.cost),
        ]}
      />
      {generation.write_bytes + generation.edit_bytes >
        maxBytesPerToken * (generation.output_tokens ?? Infinity) && (
        <Notice>
          The log counts too few output tokens for what was written, so they and the cost are too low.
        </Notice>
      )}
      <Findings profile={profile} />
      {profile.floor && <Floor floor={profile.floor} />}
      <Time profile={profile} />
      <SlowestCalls calls={profile.slowest_calls.map((call) => ({ ...call, session }))} />
      <PromptCache profile={profile} />
      {prefix && <PromptChanges prefix={prefix} />}
      {generation.turns > 0 && (
        <Panel title="Generation" aside={time.estimated && <Tag tone="warm">times are estimated</Tag>}>
          <GenerationTable by="Type of turn" sums={generation.by_turn_type} />
          <GenerationTable by="Scope" sums={generation.by_scope} />
        </Panel>
      )}
      <Growth profile={profile} />
    </>
  );
}
