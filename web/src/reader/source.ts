// Where the reader gets a session's events: from the server a chunk at a time, or from a shared file.
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";

import { ask } from "../api/client";
import type { LogEvent, Session } from "../api/shapes";

const chunkEvents = 100;
// A call this near the end may yet get its result.
const unsettledEvents = 700;
const outlineKinds = ["prompt", "compaction"];
export const outlineCharacters = 160;

export interface Source {
  session: Session;
  /** Changes whenever the session does. */
  version: string;
  /** A shared file may hold only some events, so rows and numbers can differ. */
  rows: number;
  seqAt: (row: number) => number;
  /** Of the first event from `seq` on. */
  rowOf: (seq: number) => number;
  read: (first: number, last: number, signal: AbortSignal) => Promise<LogEvent[]>;
  find: (text: string, signal: AbortSignal) => Promise<number[]>;
  outline: (signal: AbortSignal) => Promise<LogEvent[]>;
}

export function servedSource(session: Session): Source {
  return {
    session,
    version: `${session.events} ${session.ended}`,
    rows: session.events,
    seqAt: (row) => row + 1,
    rowOf: (seq) => Math.max(0, Math.min(seq, session.events) - 1),
    async read(first, last, signal) {
      const context = Math.ceil((Math.min(last, session.events) - first) / 2);
      return (await ask("show", { session: session.id, around: first + context, context }, signal)).events;
    },
    async find(text, signal) {
      return (await ask("show?numbers", { session: session.id, find: text, numbers: true }, signal)).numbers;
    },
    async outline(signal) {
      return (await ask("show", { session: session.id, kind: outlineKinds, clip: outlineCharacters }, signal))
        .events;
    },
  };
}

export function sharedSource(session: Session, events: LogEvent[]): Source {
  const holds = (event: LogEvent, text: string) => event.text.toLowerCase().includes(text.toLowerCase());
  return {
    session,
    version: "",
    rows: events.length,
    seqAt: (row) => events[row].seq,
    rowOf(seq) {
      const row = events.findIndex((event) => event.seq >= seq);
      return row < 0 ? events.length - 1 : row;
    },
    read: (first, last) => Promise.resolve(events.filter(({ seq }) => seq >= first && seq <= last)),
    find: (text) => Promise.resolve(events.filter((event) => holds(event, text)).map(({ seq }) => seq)),
    outline: () => Promise.resolve(events.filter(({ kind }) => outlineKinds.includes(kind))),
  };
}

export const SourceContext = createContext<Source | null>(null);

export function useSource(): Source {
  const source = use(SourceContext);
  if (!source) throw new Error("there is no session to read");
  return source;
}

interface Reading {
  /** Undefined while it is on its way, and null if the source lacks it. */
  event: LogEvent | null | undefined;
  error: Error | null;
}

export function useEvent(seq: number | null | undefined): Reading {
  const { session, version, read } = useSource();
  const first = Math.floor(((seq ?? 1) - 1) / chunkEvents) * chunkEvents + 1;
  const isSettled = first + unsettledEvents < session.events;
  const isKnown = Boolean(seq) && first <= session.events;
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: ["events", session.id, first, isSettled || version],
    queryFn: ({ signal }) => read(first, first + chunkEvents - 1, signal),
    enabled: isKnown,
    placeholderData: keepPreviousData,
    structuralSharing: false,
    staleTime: Infinity,
    gcTime: 20_000,
  });
  if (!isKnown) return { event: null, error: null };
  const event = data?.find((known) => known.seq === seq);
  return { event: event ?? (data && !isPlaceholderData ? null : undefined), error };
}

/** The number of the row that shows this event: a result is shown with its call. */
export function useShowingSeq(seq: number | undefined): number | undefined {
  const { event } = useEvent(seq);
  const { event: call } = useEvent(event?.call_seq);
  if (event === undefined || call === undefined) return undefined;
  return call && call.result_seq === seq ? call.seq : seq;
}
