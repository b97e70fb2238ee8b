// Tasks, facts and handoffs, each with all that bears on how far it can be trusted.
import type { Fact, Handoff, ListedTask } from "../api/shapes";
import { counted, shortId, when } from "../ui/format";
import { FileLink, TaskLink } from "../ui/links";
import { Tag, type Tone } from "../ui/parts";
import { StepButtons } from "./StepButtons";
import { resolve } from "./steps";

const statusTones: Record<string, Tone> = {
  claimed: "accent",
  submitted: "warm",
  rejected: "bad",
  accepted: "good",
};

export function StatusTag({ status }: { status: string }) {
  return <Tag tone={statusTones[status]}>{status}</Tag>;
}

export function TaskTags({ task }: { task: ListedTask }) {
  return (
    <>
      {task.priority < 2 && <Tag tone="warm">P{task.priority}</Tag>}
      {task.stale && <Tag tone="warm">owner inactive</Tag>}
      {task.open_blockers > 0 && <Tag tone="bad">{counted(task.open_blockers, "blocker")}</Tag>}
      {task.labels.map((label) => (
        <Tag key={label}>{label}</Tag>
      ))}
    </>
  );
}

function KindTag({ fact }: { fact: Fact }) {
  if (fact.kind !== "blocker") return <Tag>{fact.resolves ? `resolves ${fact.resolves}` : fact.kind}</Tag>;
  return fact.open ? <Tag tone="bad">open blocker {fact.id}</Tag> : <Tag>resolved blocker {fact.id}</Tag>;
}

export function FactLine({ fact, namesTask }: { fact: Fact; namesTask?: boolean }) {
  const isVoid = fact.confidence === "refuted" || fact.outdated;
  return (
    <div className="record">
      <div className="row wraps">
        <KindTag fact={fact} />
        {fact.confidence === "refuted" && <Tag tone="bad">refuted</Tag>}
        {fact.confidence === "confirmed" && !isVoid && <Tag tone="good">confirmed</Tag>}
        {fact.outdated && <Tag tone="warm">from before the rejection</Tag>}
        {namesTask && fact.task && <TaskLink id={fact.task} />}
        <span className="dim">{`${shortId(fact.actor)} · ${when(fact.time)}`}</span>
      </div>
      <p className={`prose ${isVoid && !fact.open ? "void" : ""}`}>{fact.text}</p>
      {fact.path && <FileLink path={fact.path} line={fact.line} />}
      {fact.open && <StepButtons subject={`blocker ${fact.id}`} steps={[resolve(fact)]} state={fact} />}
    </div>
  );
}

export function HandoffLine({ handoff, namesTask }: { handoff: Handoff; namesTask?: boolean }) {
  return (
    <div className="record">
      <div className="row wraps">
        <b>{`${shortId(handoff.from)} to ${shortId(handoff.to)}`}</b>
        {namesTask && <TaskLink id={handoff.task} />}
        <span className="dim">{when(handoff.time)}</span>
      </div>
      <p className="prose">{handoff.note}</p>
    </div>
  );
}
