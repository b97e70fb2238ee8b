// The views that start from the code: affected tests, why, and fix.
/** @import { Visit } from "./shapes" */
import { ask } from "./api.js";
import { dim, empty, h, panel, row, tag } from "./dom.js";
import { askingForm, submit, textField } from "./form.js";
import { address, counted, eventAddress, when } from "./format.js";
import { taskLink } from "./task.js";

const testsShown = 300;

/** @type {(path: string) => HTMLElement} */
const fileLink = (path) => h("a", { href: address("why", "", { path }) }, h("code", "", path));

/** @type {(title: string, lines: import("./dom.js").Child[][]) => HTMLElement | false} */
const listPanel = (title, lines) => lines.length > 0 && panel(title, lines.map((parts) => row(parts)));

/** @type {(values: Record<string, string>, signal: AbortSignal) => Promise<Node>} */
async function affectedTests({ changed, base }, signal) {
  const plan = await ask("affected", { changed, base }, signal);
  if (!plan.changed.length && plan.mode === "none") return empty("Nothing has changed since the last commit. Name a file, or a branch to compare with.");
  const reasons = plan.reasons.slice(0, testsShown).map(({ test, chain, message }) => {
    const links = chain.slice(1).flatMap((path) => [dim("→"), fileLink(path)]);
    return h("div", "card", h("b", "", test ?? "Every test"), row(links, dim(message.replace(`${chain.at(-1)} `, ""))));
  });
  return h(
    "div",
    "stack",
    h("h1", "", `${plan.tests.length} of ${counted(plan.total_tests, "test file")}`),
    listPanel("Changed", plan.changed.slice(0, testsShown).map((path) => [fileLink(path), plan.untested.includes(path) && tag("no test reaches it", "warm")])),
    listPanel("Warnings", plan.warnings.map(({ message }) => [message])),
    reasons,
    plan.reasons.length > testsShown && dim("annals affected lists the rest."),
  );
}

/** @type {(values: Record<string, string>, signal: AbortSignal) => Promise<Node>} */
async function fileStory({ path }, signal) {
  if (!path) return empty("Name a file, to see the prompts, tasks, commits and tests behind it.");
  const why = await ask("why", { path }, signal);
  const turns = why.sessions.flatMap((session) =>
    session.turns.map(({ seq, time, request, proposal, explanation }) =>
      h("a", { class: "card", href: eventAddress(session.id, seq) }, row(h("b", "", session.title), tag(session.host), dim(when(time))), h("p", "", request), proposal && dim(`Agreed: ${proposal}`), explanation && h("p", "dim", explanation)),
    ),
  );
  const panels = [
    listPanel("Tasks", why.tasks.map(({ id, title, status }) => [taskLink(id), title, tag(status)])),
    listPanel("Decisions", why.decisions.map(({ text, confidence }) => [h("p", "", confidence === "refuted" ? `(refuted) ${text}` : text)])),
    listPanel("Commits", why.commits.map(({ id, subject }) => [h("code", "dim", id), subject])),
    listPanel("Tests that reach it", why.tests.slice(0, testsShown).map((test) => [fileLink(test)])),
  ];
  return h("div", "", h("div", "stack", h("h1", "", why.path), turns.length ? turns : dim("No session's log shows an edit of it.")), h("div", "grid", panels));
}

/** @type {(values: Record<string, string>, signal: AbortSignal) => Promise<Node>} */
async function earlierFixes({ error }, signal) {
  if (!error) return empty("Paste an error, to see what was done when it last came up.");
  const { fixes } = await ask("fix", { error }, signal);
  const cards = fixes.map((fix) => [
    row(tag("failed", "bad"), h("code", "", fix.command), h("a", { href: eventAddress(fix.session, fix.failed_seq) }, `${fix.host}, ${when(fix.time)}`)),
    ...fix.files.map((path) => row(dim("edited"), fileLink(path))),
    ...fix.commands.map((command) => row(dim("ran"), h("code", "", command))),
    row(tag("passed", "good")),
  ]);
  return cards.length ? h("div", "stack", cards.map((lines) => h("div", "card", lines))) : empty("No command that failed with this passed later.");
}

/** @param {Visit} visit */
export const affectedView = async (visit) =>
  askingForm(visit, [textField("changed", "A file, in place of what has changed"), textField("base", "Or a branch to compare with"), submit("Plan")], affectedTests);

/** @param {Visit} visit */
export const whyView = async (visit) => askingForm(visit, [textField("path", "A file's path"), submit("Why")], fileStory);

/** @param {Visit} visit */
export const fixView = async (visit) =>
  askingForm(visit, [h("textarea", { name: "error", rows: "3", "aria-label": "An error" }), submit("Find a fix")], earlierFixes);
