// Questions to the history as a graph.
import { useAnswer } from "../api/client";
import type { Rows } from "../api/shapes";
import { address, type Place } from "../app/address";
import { Answered } from "../ui/Answered";
import { download } from "../ui/buttons";
import { counted } from "../ui/format";
import { List, Panel } from "../ui/parts";
import { Question } from "../ui/Question";
import { Table, type Column } from "../ui/Table";
import { queryExamples } from "./queryExamples";
import { linkerFor } from "./queryLinks";

const [firstExample] = Object.values(queryExamples);
// Without it, spreadsheets do not read the file as UTF-8.
const byteOrderMark = "\uFEFF";

/** `text` is empty for a graph of the user's own, whose rows lead nowhere. */
function Answer({ answer: { columns, rows, cells, csv }, text }: { answer: Rows; text: string }) {
  const columnOf = (name: string, at: number): Column<number> => {
    const linker = text ? linkerFor(name, text) : undefined;
    return {
      name,
      isNumber: rows.some(
        (values, row) => typeof values[at] === "number" && !Number.isNaN(Number(cells[row][at])),
      ),
      cell(row) {
        const cell = cells[row][at];
        if (rows[row][at] === null) return <span className="dim">null</span>;
        return linker ? <a href={linker(cell)}>{cell}</a> : cell;
      },
    };
  };
  const save = (
    <button type="button" onClick={() => download("annals-query.csv", "text/csv", byteOrderMark + csv)}>
      Download CSV
    </button>
  );
  return (
    <Panel title={counted(rows.length, "row")} aside={save}>
      <Table name="Rows" columns={columns.map(columnOf)} rows={rows.map((_, row) => row)} usual={200} />
    </Panel>
  );
}

function SchemaPanel({ graph }: { graph?: string }) {
  const query = useAnswer("graph/schema", { name: graph });
  return (
    <Panel title="Schema">
      <Answered query={query}>
        {({ nodes, edges }) => (
          <ul className="schema">
            {nodes.map(({ name, properties }) => (
              <li key={name}>
                <b>{name}</b> <span className="dim">{Object.keys(properties).join(", ")}</span>
              </li>
            ))}
            {edges.flatMap(({ name, endpoints }) =>
              endpoints.map(({ from, to }) => (
                <li key={`${from} ${name} ${to}`}>
                  <code>{`(${from})-[:${name}]->(${to})`}</code>
                </li>
              )),
            )}
          </ul>
        )}
      </Answered>
    </Panel>
  );
}

export function QueryView({ params: { text = firstExample, graph } }: Place) {
  const query = useAnswer("query", { text, graph, csv: true });
  return (
    <div className="view wide">
      <h1>Query</h1>
      <div className="split">
        <div className="stack">
          <Question
            action="Run"
            fields={[
              { name: "text", label: "A query (Ctrl-Enter runs it)", rows: 6, usual: firstExample },
              { name: "graph", label: "A graph of your own", placeholder: "The history", isNarrow: true },
            ]}
          />
          <Answered query={query}>{(answer) => <Answer answer={answer} text={graph ? "" : text} />}</Answered>
        </div>
        <div className="stack">
          <Panel title="Examples">
            <List name="examples" items={Object.entries(queryExamples)}>
              {([title, example]) => <a href={address("query", "", { text: example })}>{title}</a>}
            </List>
          </Panel>
          <SchemaPanel graph={graph} />
        </div>
      </div>
    </div>
  );
}
