// Where a cell of a query's answer leads. That is known only for a column that returns the key of a
// labelled node, as `s.id` after `(s:Session)`; other cells get no link.
import { address, eventAddress, fileAddress } from "../app/address";

type Linker = (cell: string) => string;

function toEvent(id: string): string {
  const split = id.lastIndexOf("#");
  return eventAddress(id.slice(0, split), Number(id.slice(split + 1)));
}

const linkers: Record<string, Linker | undefined> = {
  "Session.id": (id) => address("session", id),
  "Prompt.id": toEvent,
  "ToolCall.id": toEvent,
  "File.path": (path) => fileAddress(path),
  "Error.text": (error) => address("fix", "", { error }),
  "Task.id": (id) => address("board", id),
};

export function linkerFor(column: string, query: string): Linker | undefined {
  const aliases = [...query.matchAll(/(?:,|\b(?:RETURN|WITH|DISTINCT))\s*(\w+\.\w+)\s+AS\s+(\w+)/gi)];
  const expression = aliases.findLast(([, , alias]) => alias === column)?.[1] ?? column;
  const [variable, property] = /^(\w+)\.(\w+)$/.exec(expression)?.slice(1) ?? [];
  const label = [...query.matchAll(/\(\s*(\w+)\s*:\s*(\w+)/g)].find(([, name]) => name === variable)?.[2];
  // Only files have a path.
  return linkers[`${property === "path" ? "File" : label}.${property}`];
}
