import { diffArrays } from "diff";
import { memo, useMemo, type ReactNode } from "react";

import { highlightedLines, languageOf } from "./highlight";
import { FileLink } from "./links";
import { Notice, Tag } from "./parts";

const maxComparingMs = 500;

type Side = "added" | "removed" | "same";

const signs: Record<Side, string> = { added: "+", removed: "−", same: " " };
const kindNames: Record<string, string> = { write: "written whole", remove: "deleted", move: "moved to" };

const linesOf = (text: string) => (text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/));

function compare(before: string, after: string, language: string) {
  const [oldLines, newLines] = [linesOf(before), linesOf(after)];
  const found = diffArrays(oldLines, newLines, { timeout: maxComparingMs });
  const runs = found ?? [
    { value: oldLines, added: false, removed: true },
    { value: newLines, added: true, removed: false },
  ];
  const oldDrawn = highlightedLines(oldLines.join("\n"), language);
  const newDrawn = highlightedLines(newLines.join("\n"), language);
  const rows: { side: Side; line: ReactNode }[] = [];
  let [oldAt, newAt] = [0, 0];
  for (const { value, added, removed } of runs) {
    for (let left = value.length; left > 0; --left) {
      const side = added ? "added" : removed ? "removed" : "same";
      rows.push({ side, line: removed ? oldDrawn[oldAt] : newDrawn[newAt] });
      if (!added) ++oldAt;
      if (!removed) ++newAt;
    }
  }
  return { rows, isCompared: found !== undefined };
}

interface DiffProps {
  before: string;
  after: string;
  path?: string;
  kind?: string;
  movedTo?: string;
}

export const Diff = memo(function Diff({ before, after, path, kind = "", movedTo }: DiffProps) {
  const { rows, isCompared } = useMemo(
    () => compare(before, after, languageOf(path ?? "")),
    [before, after, path],
  );
  const count = (side: Side) => rows.filter((row) => row.side === side).length;
  return (
    <div className="diff">
      {path && (
        <div className="diff-head">
          <FileLink path={path} />
          {kindNames[kind] && <Tag>{kindNames[kind]}</Tag>}
          {movedTo && <FileLink path={movedTo} />}
          {count("added") > 0 && <span className="good">+{count("added")}</span>}
          {count("removed") > 0 && <span className="bad">−{count("removed")}</span>}
        </div>
      )}
      {!isCompared && <Notice>The two texts are too long to compare, so each is shown whole.</Notice>}
      {rows.map(({ side, line }, at) => (
        <div key={at} className={`line ${side}`} data-sign={signs[side]}>
          {line}
        </div>
      ))}
    </div>
  );
});
