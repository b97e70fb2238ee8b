// A file's lines, each with the conversation that wrote it in the margin.
import { useEffect, useMemo, useRef } from "react";

import type { Blame, BlamedLine } from "../api/shapes";
import { eventAddress } from "../app/address";
import { dateOf, firstLine } from "../ui/format";
import { highlightedLines, languageOf } from "../ui/highlight";

/** Neighbouring lines of one turn. */
function runsOf(lines: BlamedLine[]): BlamedLine[][] {
  const runs: BlamedLine[][] = [];
  for (const line of lines) {
    const last = runs.at(-1);
    if (last && last[0].turn === line.turn) last.push(line);
    else runs.push([line]);
  }
  return runs;
}

const addressOf = ({ session, seq, text }: BlamedLine) =>
  session && seq ? eventAddress(session, seq, [text.trim()]) : undefined;

export function BlamedFile({ blame, marked }: { blame: Blame; marked?: number }) {
  const drawn = useMemo(
    () => highlightedLines(blame.lines.map(({ text }) => text).join("\n"), languageOf(blame.path)),
    [blame],
  );
  const markedLine = useRef<HTMLDivElement>(null);
  useEffect(() => {
    markedLine.current?.scrollIntoView({ block: "center" });
  }, [marked]);
  return (
    <div className="blame">
      {runsOf(blame.lines).map((run) => {
        const turn = run[0].turn === undefined ? undefined : blame.turns[run[0].turn];
        return (
          <div key={run[0].line} className={`run ${turn ? "known" : ""}`}>
            {turn ? (
              <a className="margin" href={addressOf(run[0])} title={turn.request} data-stop>
                <span className="cut">{firstLine(turn.request) || turn.host}</span>
                <span className="dim">{dateOf(turn.time)}</span>
              </a>
            ) : (
              <span className="margin dim">In no log</span>
            )}
            <div>
              {run.map((line) => (
                <div
                  key={line.line}
                  className={`line ${line.line === marked ? "marked" : ""}`}
                  ref={line.line === marked ? markedLine : undefined}
                >
                  <a className="line-number" href={addressOf(line)} tabIndex={-1}>
                    {line.line}
                  </a>
                  <span>{drawn[line.line - 1]}</span>
                </div>
              ))}
            </div>
          </div>
        );
      })}
    </div>
  );
}
