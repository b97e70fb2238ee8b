// Why a file, a folder or a commit is as it is.
import type { ReactNode } from "react";

import { useAnswer } from "../api/client";
import type { Why } from "../api/shapes";
import { address, eventAddress, type Place } from "../app/address";
import { useVisitState } from "../app/memory";
import { FactLine, StatusTag } from "../board/records";
import { Answered } from "../ui/Answered";
import { counted, exact, when } from "../ui/format";
import { FileLink, TaskLink } from "../ui/links";
import { Empty, List, More, Panel } from "../ui/parts";
import { Question } from "../ui/Question";
import { BlamedFile } from "./BlamedFile";

const usualSessions = 20;
const lastEditedQuery = `MATCH (c:ToolCall)-[:EDITED]->(f:File)
RETURN f.path AS path, count(*) AS edits ORDER BY max(c.time) DESC, path LIMIT 25`;

function LatelyEdited() {
  const query = useAnswer("query", { text: lastEditedQuery, csv: true });
  return (
    <Panel title="The files that agents edited last">
      <Answered query={query}>
        {({ cells }) => (
          <>
            {!cells.length && <Empty>No log shows an edit yet.</Empty>}
            <List name="edited" items={cells} usual={25}>
              {([path, edits]) => (
                <span className="row">
                  <FileLink path={path} />
                  <span className="dim">{counted(Number(edits), "edit")}</span>
                </span>
              )}
            </List>
          </>
        )}
      </Answered>
    </Panel>
  );
}

function Lines({ path, marked }: { path: string; marked?: number }) {
  const query = useAnswer("blame", { path });
  return <Answered query={query}>{(blame) => <BlamedFile blame={blame} marked={marked} />}</Answered>;
}

function Listed<Item>(props: { title: string; items: Item[]; children: (item: Item) => ReactNode }) {
  if (!props.items.length) return null;
  return (
    <Panel title={props.title}>
      <List name={props.title} items={props.items} usual={8}>
        {props.children}
      </List>
    </Panel>
  );
}

function Reasons({ why, onMore }: { why: Why; onMore?: () => void }) {
  const turns = why.sessions.flatMap((session) => session.turns.map((turn) => ({ ...turn, session })));
  return (
    <div className="stack">
      {!turns.length && <Empty>No session’s log shows an edit of it.</Empty>}
      <Listed title="What it was written for" items={turns}>
        {({ session, seq, time, request, proposal, explanation }) => (
          <div className="record">
            <a className="few-lines" href={eventAddress(session.id, seq)}>
              {request || session.title || session.id}
            </a>
            {proposal && <p className="few-lines">Agreed: {proposal}</p>}
            {explanation && <p className="few-lines dim">{explanation}</p>}
            <span className="dim">{`${session.host} · ${when(time)}`}</span>
          </div>
        )}
      </Listed>
      {!why.complete && onMore && (
        <More remark="Older sessions edited it too." action="Look further back" onClick={onMore} />
      )}
      {!why.complete && !onMore && <p className="more">Some of the history has not been read yet.</p>}
      <Listed title="Decisions" items={why.decisions}>
        {(fact) => <FactLine fact={fact} namesTask />}
      </Listed>
      <Listed title="Tasks" items={why.tasks}>
        {({ id, title, status }) => (
          <span className="row">
            <TaskLink id={id} title={title} />
            <StatusTag status={status} />
          </span>
        )}
      </Listed>
      <Listed title="Commits" items={why.commits}>
        {({ id, subject }) => (
          <p>
            <a href={address("why", "", { path: id })}>
              <code>{id}</code>
            </a>{" "}
            {subject}
          </p>
        )}
      </Listed>
      <Listed title="Tests that reach it" items={why.tests}>
        {(test) => <FileLink path={test} />}
      </Listed>
    </div>
  );
}

function Story({ path, line }: { path: string; line?: string }) {
  const [limit, setLimit] = useVisitState("sessions", usualSessions);
  const query = useAnswer("why", { path, limit }, { growsBy: "limit" });
  const marked = Number(line ?? /:(\d+)(-\d+)?$/.exec(path)?.[1]) || undefined;
  return (
    <Answered query={query}>
      {(why) => {
        const isFile = why.kind !== "folder" && why.kind !== "commit";
        const hasLines = isFile && why.lines !== null;
        return (
          <>
            <div className="row wraps">
              <h1 className="path">{why.path}</h1>
              <span className="dim">
                {why.lines &&
                  `The logs show who wrote ${exact(why.lines.by_agents)} of ${counted(why.lines.total, "line")}.`}
                {isFile && !hasLines && "There is no such file here now."}
              </span>
            </div>
            <div className={hasLines ? "split" : ""}>
              {hasLines && (
                <div>
                  <Lines path={why.path} marked={marked} />
                </div>
              )}
              <Reasons
                why={why}
                onMore={why.sessions.length >= limit ? () => setLimit(4 * limit) : undefined}
              />
            </div>
          </>
        );
      }}
    </Answered>
  );
}

export function FileView({ params: { path, line } }: Place) {
  return (
    <div className="view wide">
      {!path && <h1>Files</h1>}
      <Question
        action="Open"
        resets={{ line: "" }}
        fields={[
          { name: "path", label: "A file, a line, a folder or a commit", placeholder: "src/db/pool.ts:12" },
        ]}
      />
      {path ? <Story path={path} line={line} /> : <LatelyEdited />}
    </div>
  );
}
