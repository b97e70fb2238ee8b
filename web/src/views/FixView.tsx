// What was done when an error last came up.
import { useAnswer } from "../api/client";
import type { Answers, Fix, Sighting } from "../api/shapes";
import type { Place } from "../app/address";
import { useVisitState } from "../app/memory";
import { Answered } from "../ui/Answered";
import { Code } from "../ui/Code";
import { Diff } from "../ui/Diff";
import { dotted, when } from "../ui/format";
import { EventLink, FileLink } from "../ui/links";
import { Markdown } from "../ui/Markdown";
import { Empty, More, Notice, Panel, Tag } from "../ui/parts";
import { Question } from "../ui/Question";

const usualFixes = 3;

function Failure({ sighting }: { sighting: Sighting }) {
  return (
    <>
      <p className="row">
        <Tag tone="bad">failed</Tag>
        <code className="few-lines">{sighting.command}</code>
        <EventLink session={sighting.session} seq={sighting.failed_seq} />
      </p>
      {sighting.near_match && <Notice>Its error was only similar: {sighting.near_match}</Notice>}
    </>
  );
}

function Remedy({ fix }: { fix: Fix }) {
  const withoutDiff = fix.files.filter((path) => !fix.edits.some((edit) => edit.path === path));
  return (
    <>
      <Failure sighting={fix} />
      {fix.diagnosis && <Markdown text={fix.diagnosis} />}
      {fix.edits.map((edit, at) => (
        <Diff key={at} before={edit.old} after={edit.new} path={edit.path} />
      ))}
      {withoutDiff.map((path) => (
        <p key={path}>
          Also edited <FileLink path={path} />
        </p>
      ))}
      {fix.commands.map((command, at) => (
        <Code key={at} text={command} language="bash" />
      ))}
      {fix.edits.length > 0 && (
        <p className="dim">These are the edits that bear most on the error. The session may have more.</p>
      )}
      {!fix.files.length && !fix.commands.length && (
        <p className="dim">This session’s log shows no edit or command between the two runs.</p>
      )}
      <p className="row">
        <Tag tone="good">passed</Tag>
        <code className="few-lines">{fix.passed_command}</code>
        <EventLink session={fix.session} seq={fix.passed_seq} />
      </p>
    </>
  );
}

const titleOf = ({ host, time }: Sighting) => dotted(host, when(time));

function Findings({
  answer: { error_line: line, matched, fixes, seen, complete },
}: {
  answer: Answers["fix"];
}) {
  return (
    <>
      {!complete && <Notice>Not every failure has been looked at yet.</Notice>}
      {matched ? (
        <p>
          Looked for <code>{matched}</code>
        </p>
      ) : (
        <Empty>“{line}” is too general to look up. Give the line that says what went wrong.</Empty>
      )}
      {matched && !fixes.length && (
        <Empty>
          {seen.length ? "No fix is on record, but it was seen here." : "No command failed with it."}
        </Empty>
      )}
      {fixes.map((fix, at) => (
        <Panel key={at} title={titleOf(fix)}>
          <Remedy fix={fix} />
        </Panel>
      ))}
      {seen.map((sighting, at) => (
        <Panel key={at} title={titleOf(sighting)}>
          <Failure sighting={sighting} />
        </Panel>
      ))}
    </>
  );
}

export function FixView({ params: { error } }: Place) {
  const [limit, setLimit] = useVisitState("fixes", usualFixes);
  const query = useAnswer("fix", { error, limit }, { enabled: Boolean(error), growsBy: "limit" });
  const found = Math.max(query.data?.fixes.length ?? 0, query.data?.seen.length ?? 0);
  return (
    <div className="view">
      <h1>Fixes</h1>
      <Question
        action="Find a fix"
        fields={[{ name: "error", label: "An error, or a tool’s whole output", rows: 4 }]}
      />
      {error ? (
        <Answered query={query}>{(answer) => <Findings answer={answer} />}</Answered>
      ) : (
        <Empty>Paste an error, to see what was done when it last came up.</Empty>
      )}
      {found >= limit && (
        <More remark="There may be more." action="Look further" onClick={() => setLimit(3 * limit)} />
      )}
    </div>
  );
}
