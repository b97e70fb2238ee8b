// One task beside the board: what speaks for it and against it, and what can be done with it.
import type { ReactNode } from "react";

import { useAnswer } from "../api/client";
import type { Fact, ListedTask, Receipt, TaskDetail } from "../api/shapes";
import { Answered } from "../ui/Answered";
import { Code } from "../ui/Code";
import { counted, dotted, shortId, when } from "../ui/format";
import { TaskLink } from "../ui/links";
import { Markdown } from "../ui/Markdown";
import { Fold, List, Tag } from "../ui/parts";
import { FactLine, HandoffLine, StatusTag, TaskTags } from "./records";
import { StepButtons } from "./StepButtons";
import { stepsFor } from "./steps";

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

function Facts({ title, facts }: { title: string; facts: Fact[] }) {
  if (!facts.length) return null;
  return (
    <Part title={title}>
      <List name={title} items={facts} usual={10}>
        {(fact) => <FactLine key={fact.id} fact={fact} />}
      </List>
    </Part>
  );
}

function Related({ title, ids, tasks }: { title: string; ids: number[]; tasks: ListedTask[] }) {
  if (!ids.length) return null;
  return (
    <Part title={title}>
      <List name={title} items={ids} usual={10}>
        {(id) => {
          const task = tasks.find((known) => known.id === id);
          return (
            <span className="row">
              <TaskLink id={id} title={task?.title} />
              {task && <StatusTag status={task.status} />}
            </span>
          );
        }}
      </List>
    </Part>
  );
}

function Verdict({ receipt }: { receipt: Receipt }) {
  if (receipt.timed_out) return <Tag tone="bad">ran out of time</Tag>;
  if (!receipt.passed) return <Tag tone="bad">failed, exit {receipt.exit_status}</Tag>;
  if (receipt.stale) return <Tag tone="warm">stale</Tag>;
  return receipt.command || receipt.tests.length ? <Tag tone="good">passed</Tag> : <Tag>no test ran</Tag>;
}

function Verification({ detail: { task, receipt } }: { detail: TaskDetail }) {
  const ran = receipt ? receipt.command || receipt.tests.join("\n") : task.verify;
  return (
    <Part title="Verification">
      {receipt ? (
        <p className="row">
          <Verdict receipt={receipt} />
          <span className="dim">{when(receipt.time)}</span>
        </p>
      ) : (
        <p className="dim">It has not been verified.</p>
      )}
      {receipt?.stale && <p>This run no longer counts: {receipt.stale}.</p>}
      {ran && <Code text={ran} />}
      {receipt?.output && (
        <Fold title="Output">
          <Code text={receipt.output} />
        </Fold>
      )}
    </Part>
  );
}

function Detail({ detail, tasks }: { detail: TaskDetail; tasks: ListedTask[] }) {
  const { task, facts, handoffs, history } = detail;
  const idsOf = (fits: (other: ListedTask) => boolean) => tasks.filter(fits).map(({ id }) => id);
  const people = [task.owner && `owner ${shortId(task.owner)}`, `lead ${shortId(task.lead)}`];
  const evidence = facts.filter((fact) => fact.is_evidence && !fact.open);
  return (
    <>
      <h2>
        <span className="dim">#{task.id}</span> {task.title}
      </h2>
      <div className="row wraps">
        <StatusTag status={task.status} />
        <TaskTags task={task} />
        <span className="dim">{dotted(...people, task.run && `run ${shortId(task.run)}`)}</span>
      </div>
      <StepButtons subject={`task ${task.id}`} steps={stepsFor(task)} state={detail} />
      {task.note && <Markdown text={task.note} />}
      <Facts title="Open blockers" facts={facts.filter((fact) => fact.open)} />
      <Verification detail={detail} />
      <Facts title="Evidence" facts={evidence} />
      {task.status === "submitted" && !evidence.length && <p className="dim">No fact counts as evidence.</p>}
      <Facts
        title="Facts that are not evidence"
        facts={facts.filter((fact) => !fact.is_evidence && !fact.open)}
      />
      <Related title="Comes after" ids={task.after} tasks={tasks} />
      <Related title="Holds up" ids={idsOf((other) => other.waits_for.includes(task.id))} tasks={tasks} />
      <Related title="Part of" ids={task.parent ? [task.parent] : []} tasks={tasks} />
      <Related title="Parts" ids={idsOf((other) => other.parent === task.id)} tasks={tasks} />
      {handoffs.length > 0 && (
        <Part title="Handoffs">
          <List name="handoffs" items={handoffs} usual={10}>
            {(handoff) => <HandoffLine handoff={handoff} />}
          </List>
        </Part>
      )}
      <Part title={`History, ${counted(history.length, "step")}`}>
        <List name="history" items={history.toReversed()} usual={10}>
          {({ time, actor, action, note }) => (
            <p className="prose">
              <b>{shortId(actor)}</b> {action}
              {note && `: ${note}`} <span className="dim">{when(time)}</span>
            </p>
          )}
        </List>
      </Part>
    </>
  );
}

export function TaskPanel({
  id,
  tasks,
  closeAddress,
}: {
  id: string;
  tasks: ListedTask[];
  closeAddress: string;
}) {
  const query = useAnswer("task/show", { id, all: true }, { every: 1500 });
  return (
    <aside className="task" aria-label={`Task ${id}`}>
      <a className="button quiet close" href={closeAddress} aria-label="Close the task">
        ✕
      </a>
      <Answered query={query}>{(detail) => <Detail detail={detail} tasks={tasks} />}</Answered>
    </aside>
  );
}
