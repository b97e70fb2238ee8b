// Tokens and their cost: a bar for every day, and exact figures below.
import { useMemo } from "react";

import { useAnswer } from "../api/client";
import type { Usage, UsageRow } from "../api/shapes";
import { address, type Place } from "../app/address";
import { Answered } from "../ui/Answered";
import { BarChart, seriesColours, type Bars } from "../ui/BarChart";
import { AgentChoice, Choice, PeriodChoice } from "../ui/filters";
import { costText, dollars, exact, percent, rounded } from "../ui/format";
import { TaskLink } from "../ui/links";
import { Empty, Figures, Notice, Panel } from "../ui/parts";
import { Table } from "../ui/Table";

const dayMs = 86_400_000;
const timeKeys = ["day", "week", "month", "block"];
const otherKeys = ["model", "host", "workspace", "session", "branch", "task"];
const keyNames: Record<string, string> = { host: "agent", workspace: "project", block: "five-hour block" };

const textIn = (row: UsageRow, key: string) => (row[key] as string | number | null | undefined)?.toString();

/** Every day from the first to the last, also those without work. */
function daysOf(rows: UsageRow[]): string[] {
  const times = rows.map((row) => Date.parse(textIn(row, "day") ?? "")).filter((time) => !Number.isNaN(time));
  const days: string[] = [];
  for (let time = Math.min(...times); time <= Math.max(...times); time += dayMs)
    days.push(new Date(time).toISOString().slice(0, 10));
  return days;
}

function dailyBars(rows: UsageRow[], showsCost: boolean): Bars {
  const days = daysOf(rows);
  const amountOf = (row: UsageRow) => (showsCost ? (row.cost_usd ?? 0) : row.total_tokens);
  const modelOf = (row: UsageRow) => textIn(row, "model") ?? "unknown";
  const totals = new Map<string, number>();
  for (const row of rows) totals.set(modelOf(row), (totals.get(modelOf(row)) ?? 0) + amountOf(row));
  const ranked = [...totals].filter(([, total]) => total > 0).sort(([, a], [, b]) => b - a);
  const names = ranked.map(([model], at) => (at < seriesColours - 1 ? model : "other models"));
  const series = [...new Set(names)].map((name) => ({ name, values: days.map(() => 0) }));
  for (const row of rows) {
    const own = series.find(({ name }) => name === modelOf(row)) ?? series.at(-1);
    const day = days.indexOf(textIn(row, "day") ?? "");
    if (own && day >= 0) own.values[day] += amountOf(row);
  }
  return {
    labels: days,
    series,
    xTitle: "Day",
    yTitle: showsCost ? "US dollars" : "Tokens",
    tick: showsCost ? dollars : rounded,
    exactly: showsCost ? dollars : exact,
    addressOf: (at) => address("search", "", { since: days[at], until: days[at] }),
  };
}

function DailyChart({ usage, measure }: { usage: Usage; measure?: string }) {
  const hasCost = usage.totals.cost_usd !== null;
  const showsCost = hasCost && measure !== "tokens";
  const bars = useMemo(() => dailyBars(usage.rows, showsCost), [usage, showsCost]);
  const title = showsCost ? "Cost by day" : "Tokens by day";
  const measures: [string, string][] = [
    ["", "Cost"],
    ["tokens", "Tokens"],
  ];
  return (
    <Panel title={title} aside={hasCost && <Choice name="measure" label="Measure" options={measures} />}>
      <BarChart label={title} bars={bars} />
    </Panel>
  );
}

function Subject({ row, by }: { row: UsageRow; by: string }) {
  if (!(by in row)) return "Total";
  const [name, title] = [textIn(row, by), textIn(row, "title")];
  if (name === undefined)
    return <span className="dim">{by === "task" || by === "branch" ? "none" : "unknown"}</span>;
  if (by === "session") return <a href={address("profile", name)}>{title || name}</a>;
  if (by === "day") return <a href={address("search", "", { since: name, until: name })}>{name}</a>;
  return by === "task" ? <TaskLink id={Number(name)} title={title} /> : name;
}

function Sums({ usage, by }: { usage: Usage; by: string }) {
  const name = keyNames[by] ?? by;
  return (
    <Table<UsageRow>
      name={`Usage by ${name}`}
      rows={timeKeys.includes(by) ? usage.rows.toReversed() : usage.rows}
      total={{ ...usage.totals }}
      columns={[
        { name: name[0].toUpperCase() + name.slice(1), cell: (row) => <Subject row={row} by={by} /> },
        { name: "Input", cell: ({ tokens }) => exact(tokens.input), isNumber: true },
        { name: "Output", cell: ({ tokens }) => exact(tokens.output), isNumber: true },
        { name: "Cache read", cell: ({ tokens }) => exact(tokens.cache_read), isNumber: true },
        { name: "Cache write", cell: ({ tokens }) => exact(tokens.cache_write), isNumber: true },
        { name: "Cache hits", cell: (row) => percent(row.cache_hit_rate), isNumber: true },
        { name: "Cost", cell: costText, isNumber: true },
      ]}
    />
  );
}

function Summary({ usage, measure }: { usage: Usage; measure?: string }) {
  const { totals, list_prices_of: listDate, unpriced_models: unpriced } = usage;
  return (
    <>
      <Figures
        figures={[
          ["Cost", costText(totals), listDate && `at the list prices of ${listDate}`],
          ["Tokens", rounded(totals.total_tokens), exact(totals.total_tokens)],
          ["Generated", rounded(totals.tokens.output), exact(totals.tokens.output)],
          ["Cache hits", percent(totals.cache_hit_rate)],
        ]}
      />
      {totals.unpriced_tokens > 0 && (
        <Notice>
          {`The cost leaves out ${exact(totals.unpriced_tokens)} tokens that have no price: ${unpriced.map((model) => model || "no model named").join(", ")}.`}
        </Notice>
      )}
      <DailyChart usage={usage} measure={measure} />
    </>
  );
}

export function UsageView({ params: { by = "day", since, until, host, measure } }: Place) {
  const daily = useAnswer("usage", { by: "day,model", since, until, host });
  const grouped = useAnswer("usage", { by, since, until, host });
  const groups = [...timeKeys, ...otherKeys].map((key): [string, string] => [
    key === "day" ? "" : key,
    `By ${keyNames[key] ?? key}`,
  ]);
  return (
    <div className="view">
      <div className="row wraps">
        <h1>Usage</h1>
        <AgentChoice />
        <PeriodChoice />
      </div>
      <Answered query={daily}>
        {(usage) =>
          usage.rows.length ? (
            <>
              <Summary usage={usage} measure={measure} />
              <Panel title="Exact figures" aside={<Choice name="by" label="Group" options={groups} />}>
                <Answered query={grouped}>{(sums) => <Sums usage={sums} by={by} />}</Answered>
              </Panel>
            </>
          ) : (
            <Empty>No model was called in this period.</Empty>
          )
        }
      </Answered>
    </div>
  );
}
