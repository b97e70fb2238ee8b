// What is running, what awaits judgement, and what it all costs.
import { useAnswer } from "../api/client";
import type { Spending } from "../api/shapes";
import { address } from "../app/address";
import { BoardRecords } from "../board/BoardRecords";
import { TaskTags } from "../board/records";
import { Answered } from "../ui/Answered";
import { costText, dotted, exact, rounded, shortId, when } from "../ui/format";
import { TaskLink } from "../ui/links";
import { Figures, List, Panel } from "../ui/parts";
import { SessionList, SessionRows } from "../ui/SessionList";

const every = 4000;

function spent(spending: Spending, since: string) {
  const figure = (
    <a href={address("usage", "", { since })}>{spending.total_tokens ? costText(spending) : "nothing"}</a>
  );
  return [
    figure,
    spending.total_tokens > 0 && `${rounded(spending.total_tokens)} tokens, at list prices or your own`,
  ] as const;
}

function Active() {
  const query = useAnswer("sessions", { since: "5m" }, { every });
  return (
    <Panel title="Running now">
      <Answered query={query}>
        {({ sessions }) =>
          sessions.length ? (
            <SessionRows sessions={sessions} />
          ) : (
            <p className="dim">No agent has written to its log in the last five minutes.</p>
          )
        }
      </Answered>
    </Panel>
  );
}

function Submitted() {
  const query = useAnswer("task/list", { status: "submitted" }, { every });
  return (
    <Panel title="Awaiting judgement">
      <Answered query={query}>
        {({ tasks }) => (
          <>
            {!tasks.length && <p className="dim">No task is waiting to be accepted.</p>}
            <List name="submitted" items={tasks} usual={8}>
              {(task) => (
                <div className="record">
                  <TaskLink id={task.id} title={task.title} />
                  <span className="row wraps">
                    <TaskTags task={task} />
                    <span className="dim">
                      {dotted(task.owner && shortId(task.owner), when(task.updated))}
                    </span>
                  </span>
                </div>
              )}
            </List>
          </>
        )}
      </Answered>
    </Panel>
  );
}

export function HomeView() {
  const status = useAnswer("status", {}, { every });
  return (
    <div className="view">
      <h1 className="unseen">Home</h1>
      <Answered query={status}>
        {({ today, last_seven_days: week, totals }) => (
          <>
            <Figures
              figures={[
                ["Cost today", ...spent(today, "today")],
                ["Last seven days", ...spent(week, "1w")],
                [
                  "Pending tasks",
                  <a href={address("board")}>{exact(totals.tasks)}</a>,
                  `${exact(totals.ready)} ready`,
                ],
                [
                  "Open blockers",
                  <a href={address("board", "", { list: "blockers" })}>{exact(totals.blockers)}</a>,
                ],
              ]}
            />
            <div className="split">
              <div className="stack">
                <Active />
                <Panel title="Recent sessions">
                  <SessionList filters={{}} usual={12} every={every} />
                </Panel>
              </div>
              <div className="stack">
                <Submitted />
                {totals.blockers > 0 && (
                  <Panel title="Open blockers">
                    <BoardRecords view="blockers" />
                  </Panel>
                )}
              </div>
            </div>
          </>
        )}
      </Answered>
    </div>
  );
}
