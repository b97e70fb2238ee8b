// A call together with its own result, however many others came between them.
import type { FileEdit, LogEvent } from "../api/shapes";
import { Code, withoutTerminalCodes } from "../ui/Code";
import { Diff } from "../ui/Diff";
import { duration, firstLine } from "../ui/format";
import { EventLink } from "../ui/links";
import { Markdown } from "../ui/Markdown";
import { Fold, Tag } from "../ui/parts";
import { EventText, EventTools, Folded, SubagentLink, useUnfolded } from "./eventParts";
import { useEvent, useSource } from "./source";

const unfoldedEditCharacters = 2500;
// Those of a subagent's task and of a plan.
const proseArguments = ["prompt", "plan"];

function argumentsOf(call: LogEvent): [string, string][] {
  if (typeof call.arguments !== "object" || call.arguments === null) return [];
  return Object.entries(call.arguments).map(([name, value]) => [
    name,
    typeof value === "string" ? value : JSON.stringify(value, null, 2),
  ]);
}

function gistOf(call: LogEvent): string {
  const paths = call.edits?.length ? call.edits.map(({ path }) => path) : (call.files_read ?? []);
  if (call.command) return firstLine(call.command);
  if (paths.length) return [...new Set(paths)].map((path) => path.split("/").slice(-3).join("/")).join(", ");
  const values = argumentsOf(call).map(([, value]) => value.slice(0, 200));
  return (values.length ? values.join(" · ") : call.text).slice(0, 300).replace(/\s+/g, " ");
}

export function Edits({ edits = [] }: { edits?: FileEdit[] }) {
  return edits.map((edit, at) => (
    <Diff
      key={at}
      before={edit.old}
      after={edit.new}
      path={edit.path}
      kind={edit.kind}
      movedTo={edit.moved_to}
    />
  ));
}

function Arguments({ call }: { call: LogEvent }) {
  const given = argumentsOf(call);
  const isDrawn = Boolean(call.command || call.edits?.length);
  if (!given.length) return !isDrawn && call.text && <Code text={call.text} />;
  const inEdits = call.edits?.flatMap((edit) => [edit.path, edit.old, edit.new]) ?? [];
  // A patch, or a list of edits, is all in the diffs.
  const isInDiffs = (value: string) =>
    inEdits.length > 0 && (inEdits.includes(value) || value.includes("\n"));
  return (
    <dl className="arguments">
      {given
        .filter(([, value]) => value !== call.command && !isInDiffs(value) && value !== "false")
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{proseArguments.includes(name) ? <Markdown text={value} /> : <pre>{value}</pre>}</dd>
          </div>
        ))}
    </dl>
  );
}

function Outcome({ result }: { result: LogEvent }) {
  return (
    <>
      {result.failed && (
        <Tag tone="bad">{result.exit_code ? `failed, exit ${result.exit_code}` : "failed"}</Tag>
      )}
      {(result.duration_ms ?? 0) >= 1000 && (
        <span className="dim">{duration(result.duration_ms ?? null)}</span>
      )}
    </>
  );
}

function Output({ result }: { result: LogEvent }) {
  if (!withoutTerminalCodes(result.text).trim()) return <p className="dim">No output.</p>;
  return result.subagent ? <Markdown text={result.text} /> : <Code text={result.text} />;
}

export function ToolCall({ call, target }: { call: LogEvent; target?: number }) {
  const { event: result } = useEvent(call.result_seq);
  const isEdit = Boolean(call.edits?.length);
  const isTarget = target !== undefined && (target === call.seq || target === call.result_seq);
  const [isOpen, setOpen] = useUnfolded(
    call.seq,
    isTarget,
    isEdit && call.text.length < unfoldedEditCharacters,
  );
  const subagent = call.subagent ?? result?.subagent;
  // An edit's result mostly repeats the edit, unless it failed.
  const showsResult = result && (!isEdit || result.failed || call.command || target === result.seq);
  return (
    <Folded
      isOpen={isOpen}
      onToggle={setOpen}
      summary={
        <>
          <b>{call.tool ?? "Call"}</b>
          <code className="dim cut">{gistOf(call)}</code>
          {result && <Outcome result={result} />}
          {result === null && <Tag>no result</Tag>}
        </>
      }
      links={
        <>
          {subagent && <SubagentLink id={subagent} />}
          <EventTools event={call} text={call.command ?? call.text} />
        </>
      }
    >
      <EventText event={call} isTarget={target === call.seq} className="folded-body">
        {call.command && <Code text={call.command} language="bash" />}
        {isEdit && result?.failed && (
          <p className="bad">The call failed, so this edit may not have been made.</p>
        )}
        <Edits edits={call.edits} />
        <Arguments call={call} />
      </EventText>
      {result && !showsResult && (
        <div className="result">
          <Fold title={firstLine(result.text) || "No output"} name={`result ${result.seq}`}>
            <Output result={result} />
          </Fold>
        </div>
      )}
      {showsResult && (
        <div className={`result ${target === result.seq ? "target" : ""}`} data-seq={result.seq}>
          <div className="row">
            <b className={result.failed ? "bad" : "dim"}>{result.failed ? "Error" : "Result"}</b>
            <EventTools event={result} />
          </div>
          <EventText event={result} isTarget={target === result.seq}>
            <Output result={result} />
          </EventText>
        </div>
      )}
    </Folded>
  );
}

/** A result whose call is far away or missing, or has a later result. */
export function LoneResult({ event, isTarget }: { event: LogEvent; isTarget: boolean }) {
  const { session } = useSource();
  const [isOpen, setOpen] = useUnfolded(event.seq, isTarget, false);
  return (
    <Folded
      isOpen={isOpen}
      onToggle={setOpen}
      summary={
        <>
          <b>Result{event.tool && ` of ${event.tool}`}</b>
          <span className="dim cut">{firstLine(withoutTerminalCodes(event.text))}</span>
          <Outcome result={event} />
        </>
      }
      links={
        <>
          {event.subagent && <SubagentLink id={event.subagent} />}
          {event.call_seq && (
            <EventLink session={session.id} seq={event.call_seq}>
              call #{event.call_seq}
            </EventLink>
          )}
          <EventTools event={event} />
        </>
      }
    >
      <EventText event={event} isTarget={isTarget} className="folded-body">
        <Output result={event} />
      </EventText>
    </Folded>
  );
}
