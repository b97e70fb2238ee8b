import { memo } from "react";

import type { LogEvent } from "../api/shapes";
import { useVisitState } from "../app/memory";
import { Problem } from "../ui/Answered";
import { Code, withoutTerminalCodes } from "../ui/Code";
import { counted, firstLine, inWords } from "../ui/format";
import { Markdown } from "../ui/Markdown";
import { EventText, EventTools, Folded, SubagentLink, useUnfolded } from "./eventParts";
import { useEvent, useShowingSeq, useSource } from "./source";
import { Edits, LoneResult, ToolCall } from "./ToolCall";

const longMessageCharacters = 5000;

const asideNames: Record<string, string> = {
  reasoning: "Thinking",
  todo: "Todo list",
  notice: "Notice",
  compaction: "Compacted",
};

interface RowProps {
  event: LogEvent;
  isTarget: boolean;
}

function Message({ event, isTarget }: RowProps) {
  const { session } = useSource();
  const isLong = event.text.length > longMessageCharacters;
  const [isWhole, setWhole] = useUnfolded(event.seq, isTarget, !isLong);
  // What people type or paste is seldom Markdown, unless it is a plan with headings.
  const isUsuallyPlain = event.kind === "prompt" && !/^(#{1,3} \S|```)/m.test(event.text);
  const [isPlain, setPlain] = useVisitState(`plain ${event.seq}`, isUsuallyPlain);
  const text = isWhole ? event.text : event.text.slice(0, longMessageCharacters);
  return (
    <article className="message" tabIndex={-1} data-stop>
      <div className="row">
        <b>{event.kind === "prompt" ? "Prompt" : session.host}</b>
        <span className="tools dim">
          <button type="button" className="quiet" onClick={() => setPlain(!isPlain)}>
            {isPlain ? "As Markdown" : "As written"}
          </button>
        </span>
        <EventTools event={event} />
      </div>
      <EventText event={event} isTarget={isTarget} className={isWhole ? "" : "clamped"}>
        {isPlain ? <p className="prose">{withoutTerminalCodes(text)}</p> : <Markdown text={text} />}
      </EventText>
      {isLong && (
        <button type="button" onClick={() => setWhole(!isWhole)}>
          {isWhole ? "Show less" : `Show all ${counted(event.text.length, "character")}`}
        </button>
      )}
    </article>
  );
}

function Aside({ event, isTarget }: RowProps) {
  const [isOpen, setOpen] = useUnfolded(event.seq, isTarget, false);
  const isProse = event.kind === "reasoning" || event.kind === "compaction";
  return (
    <Folded
      isOpen={isOpen}
      onToggle={setOpen}
      summary={
        <>
          <b className={event.failed ? "bad" : ""}>{asideNames[event.kind] ?? inWords(event.kind)}</b>
          <span className="dim cut">{firstLine(event.text)}</span>
        </>
      }
      links={
        <>
          {event.subagent && <SubagentLink id={event.subagent} />}
          <EventTools event={event} />
        </>
      }
    >
      <EventText event={event} isTarget={isTarget} className="folded-body">
        {isProse ? <Markdown text={event.text} /> : <Code text={event.text} />}
        <Edits edits={event.edits} />
      </EventText>
    </Folded>
  );
}

export const EventRow = memo(function EventRow({ seq, target }: { seq: number; target?: number }) {
  const { event, error } = useEvent(seq);
  const showing = useShowingSeq(seq);
  if (error && !event) return <Problem error={error} />;
  if (!event) return <div className="event waiting" />;
  if (showing !== seq) return null;

  const isTarget = seq === target;
  const Content = { prompt: Message, reply: Message, tool_result: LoneResult }[event.kind] ?? Aside;
  return (
    <div className={`event ${event.kind} ${isTarget ? "target" : ""}`} data-seq={seq}>
      {event.kind === "tool_call" ? (
        <ToolCall call={event} target={target} />
      ) : (
        <Content event={event} isTarget={isTarget} />
      )}
    </div>
  );
});
