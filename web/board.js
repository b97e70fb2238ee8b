/** @import { Fact, Task, Visit } from "./shapes" */
import { ask } from "./api.js";
import { button, dim, empty, h, panel, problem, row, tag } from "./dom.js";
import { submit, textField } from "./form.js";
import { address, counted, shortId } from "./format.js";
import { taskDetail, taskLink } from "./task.js";

const cardsShown = 50;
const shortestPauseMs = 1000;
const columnStatuses = { Open: ["open", "rejected"], Claimed: ["claimed"], Submitted: ["submitted"], Done: ["accepted", "cancelled"] };

/** @type {(task: Task, isShown: boolean) => HTMLElement} */
function taskCard(task, isShown) {
  const tags = row(
    task.priority < 2 && tag(`P${task.priority}`, "warm"),
    ["rejected", "cancelled"].includes(task.status) && tag(task.status, "warm"),
    task.stale && tag("stale", "warm"),
    task.open_blockers > 0 && tag(counted(task.open_blockers, "blocker"), "bad"),
    task.waits_for?.map((id) => tag(`waits for ${id}`)),
    task.facts > 0 && dim(counted(task.facts, "fact")),
    task.owner && dim(shortId(task.owner)),
  );
  const card = h("a", { class: "card", href: address("board", task.id) }, h("p", "", dim(`${task.id} `), task.title), tags);
  if (isShown) card.ariaCurrent = "true";
  return card;
}

/** @type {(tasks: Task[], late: Fact[], shownId: string, limit: number) => HTMLElement} */
function boardColumns(tasks, late, shownId, limit) {
  const columns = Object.entries(columnStatuses).map(([name, statuses]) => {
    const own = tasks.filter(({ status }) => statuses.includes(status));
    own.sort((a, b) => (name === "Done" ? b.id - a.id : a.priority - b.priority));
    const cards = own.slice(0, limit).map((task) => taskCard(task, String(task.id) === shownId));
    const more = address("board", shownId, { limit: String(4 * limit) });
    const rest = own.length > limit && h("a", { href: more }, `and ${own.length - limit} more`);
    return h("section", { class: "stack", "aria-label": name }, h("h2", "", `${name} · ${own.length}`), cards, rest);
  });
  const lines = late.map(({ task, text }) => h("p", "", task && taskLink(task), " ", h("span", "bad", text)));
  const body = tasks.length ? h("div", "columns", columns) : empty("No task yet. Add one above, or let an agent do it.");
  return h("div", "stack", late.length > 0 && panel("Late blockers, on finished tasks", lines), body);
}

/** @type {WeakMap<HTMLElement, string>} */
const drawnFrom = new WeakMap();

/** @type {(element: HTMLElement, data: unknown, draw: () => Node[]) => void} */
function redraw(element, data, draw) {
  const key = JSON.stringify(data);
  if (drawnFrom.get(element) === key) return;
  drawnFrom.set(element, key);
  const focus = element.contains(document.activeElement) ? document.activeElement : null;
  element.replaceChildren(...draw());
  const again = [...element.querySelectorAll("a, input")].find((one) => one === focus || (one.matches("a") && one.getAttribute("href") === focus?.getAttribute("href")));
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/** @param {Visit} visit */
export async function boardView({ id, params, signal }) {
  const [outage, refusal, detail, columns] = ["", "", "detail", ""].map((classes) => h("div", classes));
  const title = textField("title", "A new task");
  const reason = textField("reason", "Why it goes back");
  const adding = h("form", "", title, submit("Add"));
  const judging = h("form", "", button("Accept", () => act(ask("task/accept", { id })), "primary"), reason, h("button", "", "Reject"));

  async function refresh() {
    const [{ tasks }, { items }, shown] = await Promise.all([
      ask("task/list", { all: true }, signal),
      ask("board", { view: "late" }, signal),
      id ? ask("task/show", { id }, signal) : null,
    ]);
    redraw(columns, [tasks, items], () => [boardColumns(tasks, items, id, Number(params.get("limit")) || cardsShown)]);
    if (shown) redraw(detail, shown, () => [...taskDetail(shown), ...(shown.task.status === "submitted" ? [judging] : [])]);
    outage.replaceChildren();
  }

  /** @type {(step: Promise<unknown>, field?: HTMLInputElement) => Promise<void>} */
  async function act(step, field) {
    try {
      await step;
      if (field) field.value = "";
      refusal.replaceChildren();
      await refresh();
    } catch (error) {
      refusal.replaceChildren(problem(error));
    }
  }

  // A large board is asked less often.
  async function follow() {
    const started = performance.now();
    await refresh().catch((error) => outage.replaceChildren(problem(error)));
    if (!signal.aborted) setTimeout(follow, Math.max(shortestPauseMs, 5 * (performance.now() - started)));
  }

  title.required = reason.required = true;
  adding.addEventListener("submit", () => act(ask("task/add", { title: title.value }), title));
  judging.addEventListener("submit", () => act(ask("task/reject", { id, reason: reason.value }), reason));
  const view = h("div", "", outage, detail, refusal, adding, columns);
  view.addEventListener("submit", (event) => event.preventDefault());
  await follow();
  return view;
}
