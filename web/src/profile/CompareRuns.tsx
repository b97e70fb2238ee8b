import { useAnswer } from "../api/client";
import type { Comparison } from "../api/shapes";
import type { Place } from "../app/address";
import { Answered } from "../ui/Answered";
import { duration, exact, inWords } from "../ui/format";
import { Empty, List, Notice, Panel } from "../ui/parts";
import { Question } from "../ui/Question";
import { Table } from "../ui/Table";

const idsIn = (text = "") => text.split(/[\s,]+/).filter(Boolean);
const measured = (name: string, value: number | null) =>
  name.endsWith("_ms") ? duration(value) : exact(value);
const listed = (values: (string | null)[]) => values.map((value) => value ?? "unknown").join("; ");
const signed = new Intl.NumberFormat("en", { style: "percent", signDisplay: "exceptZero" });

function Report({ comparison }: { comparison: Comparison }) {
  const { runs, completed, doubts, varying, differences, failures, unknown_settings: unknown } = comparison;
  const settings = [
    ...(varying ? [{ ...varying, setting: `${varying.setting} (varied)` }] : []),
    ...differences,
  ];
  return (
    <>
      <p>{`A: ${completed.a} of ${runs.a} completed. B: ${completed.b} of ${runs.b} completed.`}</p>
      {doubts.length > 0 && <Notice>This is no controlled comparison: {doubts.join("; ")}.</Notice>}
      <Panel title="Medians">
        <Table
          name="Medians"
          rows={Object.entries(comparison.medians)}
          columns={[
            { name: "Measure", cell: ([name]) => inWords(name.replace(/_ms$/, "")) },
            { name: "A", cell: ([name, { a }]) => measured(name, a), isNumber: true },
            { name: "B", cell: ([name, { b }]) => measured(name, b), isNumber: true },
            {
              name: "Change",
              cell: ([, { a, b }]) => (a && b !== null ? signed.format(b / a - 1) : ""),
              isNumber: true,
            },
          ]}
        />
      </Panel>
      <Panel title="Settings that differ">
        <Table
          name="Settings"
          rows={settings}
          columns={[
            { name: "Setting", cell: ({ setting }) => inWords(setting) },
            { name: "A", cell: ({ a }) => listed(a) },
            { name: "B", cell: ({ b }) => listed(b) },
          ]}
        />
        {unknown.length > 0 && (
          <p className="dim">Unknown on both sides: {unknown.map(inWords).join(", ")}.</p>
        )}
      </Panel>
      <Panel title="Failures">
        {!failures.length && <p className="dim">Neither side failed, so compare their times.</p>}
        <List name="failures" items={failures}>
          {(failure) =>
            `${failure.class}: ${failure.a.length} in A, ${failure.b.length} in B. This points at the ${inWords(failure.points_at)}.`
          }
        </List>
      </Panel>
    </>
  );
}

export function CompareRuns({ params }: Place) {
  const [run, vs] = [idsIn(params.a), idsIn(params.b)];
  const enabled = run.length > 0 && vs.length > 0;
  const query = useAnswer("profile/compare", { run, vs, varying: params.varying }, { enabled });
  return (
    <div className="view">
      <h1>Compare runs</h1>
      <Question
        action="Compare"
        fields={[
          { name: "a", label: "Sessions of A" },
          { name: "b", label: "Sessions of B" },
          { name: "varying", label: "The setting that you varied", placeholder: "model", isNarrow: true },
        ]}
      />
      {enabled ? (
        <Answered query={query}>{(comparison) => <Report comparison={comparison} />}</Answered>
      ) : (
        <Empty>Give the ids of one or more sessions for each side. The first few characters will do.</Empty>
      )}
    </div>
  );
}
