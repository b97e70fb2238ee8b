// The tests that a change needs, and why.
import { Fragment } from "react";

import { useAnswer } from "../api/client";
import type { Plan } from "../api/shapes";
import type { Place } from "../app/address";
import { Answered } from "../ui/Answered";
import { CopyButton } from "../ui/buttons";
import { commaSeparated, counted, exact } from "../ui/format";
import { FileLink } from "../ui/links";
import { Empty, List, Notice, Panel, Tag } from "../ui/parts";
import { Question } from "../ui/Question";

function Reason({ reason: { test, chain, message, evidence } }: { reason: Plan["reasons"][number] }) {
  return (
    <div className="record">
      <span className="row">
        {test ? <FileLink path={test} /> : <b>Every test</b>}
        {evidence === "record" && <Tag>from the record</Tag>}
      </span>
      <p className="dim">
        {chain.slice(1).map((path) => (
          <Fragment key={path}>
            → {path.includes("*") ? <code>{path}</code> : <FileLink path={path} />}{" "}
          </Fragment>
        ))}
        {chain.length > 1 ? message.replace(`${chain.at(-1)} `, "") : message}
      </p>
    </div>
  );
}

function Selection({ plan, base }: { plan: Plan; base?: string }) {
  if (plan.total_tests === 0) return <Notice>Annals found no tests in this project.</Notice>;
  if (!plan.changed.length && plan.mode === "none")
    return (
      <Empty>
        {base
          ? `Nothing has changed since ${base}.`
          : "Nothing has changed since the last commit. Name a file, or a branch to compare with."}
      </Empty>
    );
  return (
    <>
      {plan.mode === "full" && <Notice>Every test is selected: {plan.reasons[0]?.message}.</Notice>}
      <Panel title="Changed">
        <List name="changed" items={plan.changed}>
          {(path) => (
            <span className="row">
              <FileLink path={path} />
              {plan.untested.includes(path) && <Tag tone="warm">no test reaches it</Tag>}
              {plan.unjudged.includes(path) && <Tag tone="warm">no known test can judge it</Tag>}
            </span>
          )}
        </List>
      </Panel>
      <Panel
        title={`${exact(plan.tests.length)} of ${counted(plan.total_tests, "test file")}`}
        aside={plan.tests.length > 0 && <CopyButton text={plan.tests.join("\n")} label="Copy their paths" />}
      >
        <List name="reasons" items={plan.reasons} usual={50}>
          {(reason) => <Reason reason={reason} />}
        </List>
      </Panel>
      {plan.warnings.length > 0 && (
        <Panel title="What could not be followed">
          <List name="warnings" items={plan.warnings} usual={8}>
            {({ file, line, message }) => (
              <p>
                <FileLink path={file} line={line} /> {message}
              </p>
            )}
          </List>
        </Panel>
      )}
    </>
  );
}

export function TestsView({ params: { changed, base } }: Place) {
  const paths = changed === undefined ? undefined : commaSeparated(changed);
  const query = useAnswer("affected", { changed: paths, base });
  return (
    <div className="view">
      <h1>Tests that a change needs</h1>
      <Question
        action="Plan"
        fields={[
          {
            name: "changed",
            label: "Files, with commas",
            placeholder: "What has changed since the last commit",
          },
          { name: "base", label: "Or a branch to compare with", placeholder: "main", isNarrow: true },
        ]}
      />
      <Answered query={query}>{(plan) => <Selection plan={plan} base={base} />}</Answered>
    </div>
  );
}
