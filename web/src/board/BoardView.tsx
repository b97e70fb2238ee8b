import { useMemo, useState } from "react";

import { useAnswer } from "../api/client";
import type { ListedTask } from "../api/shapes";
import { address, replaceParams, type Params, type Place } from "../app/address";
import { Answered } from "../ui/Answered";
import { Choice } from "../ui/filters";
import { exact, shortId } from "../ui/format";
import { Empty, Panel, Tag, useFirstFew } from "../ui/parts";
import { BoardRecords } from "./BoardRecords";
import { StatusTag, TaskTags } from "./records";
import { StepButtons } from "./StepButtons";
import { addFact, addTask, claimNext, finishedStatuses, isFinished } from "./steps";
import { TaskPanel } from "./TaskPanel";

const cardsShown = 30;
const shortestPauseMs = 1000;

const columnStatuses = {
  Open: ["open", "rejected"],
  Claimed: ["claimed"],
  Submitted: ["submitted"],
  Done: finishedStatuses,
};

const lists: [string, string][] = [
  ["", "Tasks"],
  ["blockers", "Open blockers"],
  ["facts", "Facts"],
  ["handoffs", "Handoffs"],
];

/** Each word of the filter must be the task's number, or be in its title, status, labels, owner or run. */
function fits(task: ListedTask, filter: string): boolean {
  const readiness = task.ready ? "ready" : "";
  const text = [task.title, task.status, readiness, task.owner, task.run, ...task.labels]
    .join(" ")
    .toLowerCase();
  const words = filter.toLowerCase().split(/\s+/);
  return words.every((word) => word.replace(/^#/, "") === String(task.id) || text.includes(word));
}

interface ColumnProps {
  name: string;
  tasks: ListedTask[];
  titles: Map<number, string>;
  place: Place;
}

function Column({ name, tasks, titles, place }: ColumnProps) {
  const newestFirst = (a: ListedTask, b: ListedTask) => (b.updated ?? "").localeCompare(a.updated ?? "");
  const sorted = tasks.toSorted(name === "Done" ? newestFirst : (a, b) => a.priority - b.priority);
  const [shown, rest] = useFirstFew(name, sorted, cardsShown);
  return (
    <section className="column" aria-label={name}>
      <h2>
        {name} <span className="dim">{exact(tasks.length)}</span>
      </h2>
      {shown.map((task) => (
        <a
          key={task.id}
          className="card"
          href={address("board", task.id, place.params)}
          aria-current={String(task.id) === place.id}
          data-stop
        >
          <span>
            <span className="dim">#{task.id}</span> {task.title}
          </span>
          <span className="row wraps">
            {["rejected", "cancelled"].includes(task.status) && <StatusTag status={task.status} />}
            {task.ready && <Tag tone="good">ready</Tag>}
            <TaskTags task={task} />
            {task.owner && <span className="dim cut">{shortId(task.owner)}</span>}
          </span>
          {name !== "Done" &&
            task.waits_for.map((id) => (
              <span key={id} className="dim cut">
                waits for #{id} {titles.get(id)}
              </span>
            ))}
        </a>
      ))}
      {rest}
    </section>
  );
}

function Columns({ tasks, place }: { tasks: ListedTask[]; place: Place }) {
  const titles = useMemo(() => new Map(tasks.map(({ id, title }) => [id, title])), [tasks]);
  const found = tasks.filter((task) => fits(task, place.params.filter ?? ""));
  if (!tasks.length) return <Empty>No task yet. Add one, or let an agent do it.</Empty>;
  if (!found.length) return <Empty>No task fits that filter.</Empty>;
  return (
    <div className="columns">
      {Object.entries(columnStatuses).map(([name, statuses]) => (
        <Column
          key={name}
          name={name}
          tasks={found.filter(({ status }) => statuses.includes(status))}
          titles={titles}
          place={place}
        />
      ))}
    </div>
  );
}

function Filters({ params }: { params: Params }) {
  return (
    <form className="row wraps" role="search" onSubmit={(event) => event.preventDefault()}>
      <h1>Board</h1>
      {!params.list && (
        <input
          type="search"
          className="grows"
          aria-label="Find a task"
          placeholder="Find a task by number, title, label or owner"
          value={params.filter ?? ""}
          onChange={(event) => replaceParams({ filter: event.target.value })}
        />
      )}
      <Choice name="list" label="List" options={lists} />
    </form>
  );
}

export function BoardView(place: Place) {
  const { id, params } = place;
  // A large board is asked less often: a millisecond for each task.
  const [size, setSize] = useState(0);
  const query = useAnswer("task/list", { all: true }, { every: Math.max(shortestPauseMs, size) });
  const tasks = query.data?.tasks ?? [];
  if (query.data && tasks.length !== size) setSize(tasks.length);
  const hasLateBlockers = tasks.some((task) => task.open_blockers > 0 && isFinished(task));
  return (
    <div className={`view wide board ${id ? "has-task" : ""}`}>
      <div className="stack">
        <Filters params={params} />
        <StepButtons
          subject="board"
          // With a task open, a second click cannot claim another.
          steps={id ? [addTask, addFact()] : [addTask, addFact(), claimNext]}
          state={[tasks.length, tasks.filter(({ ready }) => ready).length]}
        />
        {hasLateBlockers && (
          <Panel title="Blockers on finished tasks">
            <BoardRecords view="late" />
          </Panel>
        )}
        {params.list ? (
          <Panel title={new Map(lists).get(params.list) ?? params.list}>
            <BoardRecords key={params.list} view={params.list} />
          </Panel>
        ) : (
          <Answered query={query}>{() => <Columns tasks={tasks} place={place} />}</Answered>
        )}
      </div>
      {id && <TaskPanel key={id} id={id} tasks={tasks} closeAddress={address("board", "", params)} />}
    </div>
  );
}
