// Where a period's time and money went, and what recurs across its sessions.
import type { CostlyHabit, Habit, Period, Spending } from "../api/shapes";
import { address } from "../app/address";
import { costText, dollars, duration, exact } from "../ui/format";
import { EventLink, FileLink } from "../ui/links";
import { Empty, Figures, Panel } from "../ui/parts";
import { Table, type Column } from "../ui/Table";
import { costFigure, SlowestCalls, TimeSplit } from "./profileParts";

const habitColumns: Column<Habit>[] = [
  { name: "Times", cell: ({ times }) => exact(times), isNumber: true },
  { name: "Sessions", cell: ({ sessions }) => exact(sessions), isNumber: true },
  { name: "Example", cell: ({ evidence }) => <EventLink {...evidence} />, isNumber: true },
];

const costlyHabitColumns: Column<CostlyHabit>[] = [
  {
    name: "Estimated cost",
    cell: ({ estimated_cost_usd: usd }) => (usd ? dollars(usd) : "unknown"),
    isNumber: true,
  },
  ...habitColumns,
];

const bytesColumn: Column<{ bytes: number }> = {
  name: "Bytes",
  cell: ({ bytes }) => exact(bytes),
  isNumber: true,
};

const spendingColumns: Column<Spending>[] = [
  { name: "Tokens", cell: (spending) => exact(spending.total_tokens), isNumber: true },
  { name: "Cost", cell: costText, isNumber: true },
];

function Ranking<Row>({
  title,
  rows,
  columns,
}: {
  title: string;
  rows: Row[];
  columns: Column<NoInfer<Row>>[];
}) {
  if (!rows.length) return null;
  return (
    <Panel title={title}>
      <Table name={title} rows={rows} columns={columns} />
    </Panel>
  );
}

export function PeriodReport({ period }: { period: Period }) {
  const { time } = period;
  if (period.sessions === 0) return <Empty>No session was active in this period.</Empty>;
  return (
    <>
      <Figures
        figures={[
          ["Sessions", exact(period.sessions)],
          ["At work", duration(time.work_ms), time.estimated && "partly estimated"],
          ["Tokens", exact(period.cost.total_tokens)],
          costFigure(period.cost),
        ]}
      />
      <div className="pair">
        <Panel title="Where the time went">
          <TimeSplit time={time} whole={time.work_ms} />
        </Panel>
        <Ranking
          title="By model"
          rows={period.by_model}
          columns={[{ name: "Model", cell: ({ model }) => model ?? "unknown" }, ...spendingColumns]}
        />
      </div>
      <Ranking
        title="The costliest sessions"
        rows={period.costliest_sessions}
        columns={[
          {
            name: "Session",
            cell: ({ session, title }) => <a href={address("profile", session)}>{title || session}</a>,
          },
          ...spendingColumns,
        ]}
      />
      <SlowestCalls calls={period.slowest_calls} />
      <Ranking
        title="The errors that recur most"
        rows={period.errors}
        columns={[
          { name: "Error", cell: ({ error }) => <a href={address("fix", "", { error })}>{error}</a> },
          { name: "Command", cell: ({ command }) => <code>{command}</code> },
          ...costlyHabitColumns,
        ]}
      />
      <Ranking
        title="The files that are read most"
        rows={period.reread_files}
        columns={[
          { name: "File", cell: ({ path }) => <FileLink path={path} /> },
          bytesColumn,
          ...costlyHabitColumns,
        ]}
      />
      <Ranking
        title="The largest results"
        rows={period.large_results}
        columns={[
          { name: "From", cell: ({ source }) => <code>{source}</code> },
          bytesColumn,
          ...costlyHabitColumns,
        ]}
      />
      <Ranking
        title="Commands that work here"
        rows={period.commands}
        columns={[
          { name: "Command", cell: ({ command }) => <code>{command}</code> },
          { name: "Kind", cell: ({ kind }) => kind },
          { name: "Passes", cell: ({ passes }) => exact(passes), isNumber: true },
          { name: "Usual time", cell: (command) => duration(command.median_ms), isNumber: true },
          ...habitColumns,
        ]}
      />
    </>
  );
}
