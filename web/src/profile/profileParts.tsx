// What the profiles of a run and of a period share.
import type { RunCost, SlowCall, Work } from "../api/shapes";
import { costText, counted, duration, percent } from "../ui/format";
import { EventLink } from "../ui/links";
import { Panel } from "../ui/parts";
import { Table } from "../ui/Table";

export const workParts: [keyof Work, string][] = [
  ["provider_ms", "Provider"],
  ["installs_ms", "Installs"],
  ["builds_ms", "Builds"],
  ["tests_ms", "Tests"],
  ["probes_ms", "Probes"],
  ["other_ms", "Other tools"],
];

export function costFigure(cost: RunCost): [string, string, string] {
  const remarks = [
    cost.has_list_price && "at list prices",
    cost.unpriced_tokens > 0 && `${counted(cost.unpriced_tokens, "token")} without a price`,
  ];
  return ["Cost", costText(cost), remarks.filter(Boolean).join("; ")];
}

interface TimeSplitProps {
  time: Work & { estimated: boolean };
  /** Rows beside those of the work. */
  more?: [string, number | null][];
  whole: number | null;
}

export function TimeSplit({ time, more = [], whole }: TimeSplitProps) {
  if (time.work_ms === null) return <p className="dim">The log does not time its events.</p>;
  const parts = workParts.map(([key, name]): [string, number | null] => [
    key === "provider_ms" && time.estimated ? "Provider (estimated)" : name,
    time[key],
  ]);
  return (
    <>
      <Table
        name="Time by activity"
        rows={[...parts, ...more].filter(([, ms]) => ms)}
        columns={[
          { name: "Spent on", cell: ([name]) => name },
          { name: "Time", cell: ([, ms]) => duration(ms), isNumber: true },
          { name: "Share", cell: ([, ms]) => percent(whole ? (ms ?? 0) / whole : null), isNumber: true },
        ]}
      />
      {time.estimated && (
        <p className="dim">The provider’s time is an estimate, from the gaps between events.</p>
      )}
    </>
  );
}

export function SlowestCalls({ calls }: { calls: (SlowCall & { session: string })[] }) {
  if (!calls.length) return null;
  return (
    <Panel title="The slowest calls">
      <Table
        name="The slowest calls"
        rows={calls}
        columns={[
          { name: "Event", cell: ({ session, seq }) => <EventLink session={session} seq={seq} /> },
          { name: "Time", cell: (call) => duration(call.duration_ms), isNumber: true },
          { name: "Call", cell: ({ call }) => <code>{call}</code> },
        ]}
      />
      <p className="dim">A call’s time may include the wait for permission to run it.</p>
    </Panel>
  );
}
