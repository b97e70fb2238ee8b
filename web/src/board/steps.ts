// All that a person can do on the board, each step with the fields that it asks for.
import type { Fact, Task, Values, WholeTask } from "../api/shapes";
import { commaSeparated } from "../ui/format";

export type Typed = Record<string, string>;

export interface StepField {
  name: string;
  label: string;
  isRequired?: boolean;
  isLong?: boolean;
  /** The first is the usual one. */
  options?: string[];
  initial?: string;
}

export interface Step {
  name: string;
  route: string;
  /** A step without fields is taken at a click. */
  fields?: StepField[];
  values: (typed: Typed) => Values;
  /** The label of its form's button, if that is not its name. */
  sendLabel?: string;
  isPrimary?: boolean;
  /** Whether to open the task that it answers with. */
  opensTask?: boolean;
}

export const finishedStatuses = ["accepted", "cancelled"];
export const isFinished = (task: Task) => finishedStatuses.includes(task.status);

const numbersIn = (text: string) => text.split(/[\s,#]+/).filter(Boolean);
const filled = (typed: Typed): Values =>
  Object.fromEntries(Object.entries(typed).filter(([, text]) => text.trim()));

function planFields(task?: WholeTask): StepField[] {
  return [
    { name: "title", label: "Title", isRequired: true, initial: task?.title },
    { name: "note", label: "Description", isLong: true, initial: task?.note },
    {
      name: "priority",
      label: "Priority (0 is the most urgent)",
      options: ["0", "1", "2", "3", "4"],
      initial: String(task?.priority ?? 2),
    },
    { name: "label", label: "Labels, with commas", initial: task?.labels.join(", ") },
    { name: "after", label: "Comes after tasks", initial: task?.after.join(", ") },
    { name: "parent", label: "Part of task", initial: String(task?.parent ?? "") },
    { name: "verify", label: "Verify command", initial: task?.verify ?? "" },
  ];
}

export const addTask: Step = {
  name: "Add task",
  route: "task/add",
  isPrimary: true,
  fields: [...planFields(), { name: "run", label: "Run" }],
  values: (typed) => ({
    ...filled(typed),
    label: commaSeparated(typed.label),
    after: numbersIn(typed.after),
    parent: numbersIn(typed.parent).join(" ") || undefined,
  }),
};

export const claimNext: Step = {
  name: "Claim next",
  route: "task/claim",
  opensTask: true,
  values: () => ({ next: true }),
};

// Only what was changed is sent, so that an agent's edit of another field stands.
function edit(task: WholeTask): Step {
  const fields = planFields(task);
  function values(typed: Typed): Values {
    const changed = fields.filter(({ name, initial }) => typed[name] !== initial);
    const sent: Values = Object.fromEntries(changed.map(({ name }) => [name, typed[name]]));
    const [before, after] = [task.after.map(String), numbersIn(typed.after)];
    // An empty label removes them all, and parent 0 the parent.
    if ("label" in sent) sent.label = ["", ...commaSeparated(typed.label)];
    if ("parent" in sent) sent.parent = numbersIn(typed.parent).join(" ") || "0";
    sent.after = after.filter((id) => !before.includes(id));
    sent["not-after"] = before.filter((id) => !after.includes(id));
    return { id: task.id, ...sent };
  }
  return { name: "Edit", route: "task/edit", sendLabel: "Save", fields, values };
}

export function addFact(task?: WholeTask): Step {
  return {
    name: "Add fact",
    route: "fact/add",
    fields: [
      { name: "text", label: "What you found, decided, or see in the way", isRequired: true, isLong: true },
      {
        name: "kind",
        label: "Kind",
        options: task && isFinished(task) ? ["blocker"] : ["fact", "artifact", "decision", "blocker"],
      },
      { name: "confidence", label: "Confidence", options: ["plausible", "confirmed", "refuted"] },
      { name: "evidence", label: "A file that shows it" },
      { name: "line", label: "The line in that file" },
    ],
    values: (typed) => ({ ...filled(typed), task: task?.id }),
  };
}

export function resolve(blocker: Fact): Step {
  const run = blocker.run ? { run: blocker.run } : { "no-run": true };
  return {
    name: "Resolve",
    route: "fact/add",
    fields: [{ name: "text", label: "The decision that resolves it", isRequired: true }],
    values: ({ text }) => ({ text, kind: "decision", resolves: blocker.id, task: blocker.task, ...run }),
  };
}

/** Those that its status allows. The server has the last word. */
export function stepsFor(task: WholeTask): Step[] {
  const step = (name: string, route: string, fields?: StepField[], fixed?: Values): Step => ({
    name,
    route: `task/${route}`,
    fields,
    values: (typed) => ({ id: task.id, ...fixed, ...filled(typed) }),
  });
  const required = (name: string, label: string) => ({ name, label, isRequired: true });
  const primary = (plain: Step) => ({ ...plain, isPrimary: true });
  const note = { name: "note", label: "What the next person or agent should know", isLong: true };
  const to = required("to", "To whom");
  const reason = required("reason", "Why it goes back");

  const submit = step("Submit", "submit", [note]);
  const reassign = step("Reassign", "reassign", [to, note]);
  const reopen = [step("Reopen", "reject", [reason]), addFact(task)];
  const whilePending = [
    addFact(task),
    edit(task),
    step("Hand off", "handoff", [to, { ...note, isRequired: true }]),
    step("Cancel task", "cancel", [{ name: "reason", label: "Why it is dropped" }]),
  ];
  const claim = primary(step("Claim", "claim"));
  const byStatus: Record<string, Step[]> = {
    open: [claim, submit, ...whilePending],
    rejected: [claim, reassign, ...whilePending],
    claimed: [
      primary(submit),
      step("Release", "release"),
      step("Take over", "claim", undefined, { "take-over": true }),
      reassign,
      ...whilePending,
    ],
    submitted: [
      primary(step("Accept", "accept")),
      step("Reject", "reject", [reason]),
      step("Accept with a waiver", "accept", [required("waive", "Why it needs no evidence")]),
      ...whilePending,
    ],
  };
  return [...(byStatus[task.status] ?? reopen), step("Take the lead", "lead")];
}
