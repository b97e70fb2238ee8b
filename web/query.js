/** @import { Visit } from "./shapes" */
import { ask } from "./api.js";
import { dim, h, table } from "./dom.js";
import { askingForm, submit } from "./form.js";
import { counted } from "./format.js";

const firstQuery = `MATCH (s:Session)-[:CALLED]->()-[:EDITED]->(f:File)
RETURN f.path AS file, count(*) AS edits, collect(DISTINCT s.host) AS agents
ORDER BY edits DESC, file LIMIT 20`;

/** @type {(values: Record<string, string>, signal: AbortSignal) => Promise<Node>} */
async function queryRows({ text }, signal) {
  const { columns, rows } = await ask("query", { text, "max-rows": 2000 }, signal);
  const cells = rows.map((values) => values.map((value) => (typeof value === "string" ? value : JSON.stringify(value))));
  const isNumber = columns.map((_, column) => rows.some((values) => typeof values[column] === "number"));
  return h("div", "stack", table(columns, cells, (column) => isNumber[column]), dim(counted(rows.length, "row")));
}

/** @param {Visit} visit */
export async function queryView(visit) {
  const text = h("textarea", { name: "text", rows: "5", spellcheck: "false", "aria-label": "A query" }, firstQuery);
  const help = dim("Ctrl-Enter runs it. Nodes: Session, Prompt, ToolCall, File, Command, Error, Task, Fact.");
  return askingForm(visit, [text, submit("Run"), help], queryRows);
}
