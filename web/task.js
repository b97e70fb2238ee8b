/** @import { Fact, TaskDetail } from "./shapes" */
import { dim, h, panel, row, tag } from "./dom.js";
import { address, shortId, when } from "./format.js";

/** @type {(id: number) => HTMLElement} */
export const taskLink = (id) => h("a", { href: address("board", id) }, `task ${id}`);

/** @param {Fact} fact */
function factLine({ kind, open, text, path }) {
  const file = path && h("a", { href: address("why", "", { path }) }, h("code", "", path));
  return h("p", "", tag(open ? `open ${kind}` : kind, open ? "bad" : ""), ` ${text} `, file);
}

/** @param {TaskDetail} detail */
function receiptLines({ receipt }) {
  if (!receipt) return [dim("It has not been verified.")];
  const verdict = receipt.passed ? tag("passed", "good") : tag("failed", "bad");
  const output = receipt.output && h("details", "", h("summary", "dim", "Output"), h("pre", "", receipt.output));
  return [row(verdict, dim(when(receipt.time))), h("pre", "", receipt.command || receipt.tests.join("\n")), output];
}

/** @param {TaskDetail} detail */
export function taskDetail(detail) {
  const { task, facts, history: steps } = detail;
  const after = task.after?.length ? [dim("comes after"), ...task.after.map(taskLink)] : [];
  const stepLines = steps.map(({ time, actor, action, note }) => h("p", "", dim(when(time)), ` ${shortId(actor)} ${action}`, note && `: ${note}`));
  return [
    h("h1", "", dim(`${task.id} `), task.title),
    row(tag(task.status), task.owner && dim(shortId(task.owner)), after, h("a", { href: address("board") }, "Close")),
    h("p", "prose", task.note),
    h("div", "columns", panel("Evidence and blockers", facts.length ? facts.map(factLine) : dim("No fact yet.")), panel("Receipt", receiptLines(detail)), panel("History", stepLines)),
  ];
}
