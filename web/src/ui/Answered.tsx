// An answer with all that the server said of its gaps, or the reason that there is none.
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { noticeText, Refusal } from "../api/messages";
import type { Caveats } from "../api/shapes";
import { counted } from "./format";
import { Notice } from "./parts";

export function Problem({ error }: { error: Error }) {
  return (
    <div className="problem" role="alert">
      <p>{error.message}</p>
      {error instanceof Refusal && error.hint && <p className="hint">{error.hint}</p>}
    </div>
  );
}

function Notices({ of }: { of: Caveats }) {
  const { notices = [], logs_left: logsLeft = 0, damaged_sessions: damaged = [] } = of;
  return (
    <>
      {notices.map((notice) => (
        <Notice key={notice}>{noticeText(notice)}</Notice>
      ))}
      {logsLeft > 0 && <Notice>This is incomplete: {counted(logsLeft, "log")} not imported yet.</Notice>}
      {damaged.length > 0 && (
        <Notice>This leaves out the damaged events of {counted(damaged.length, "session")}.</Notice>
      )}
    </>
  );
}

function Loading() {
  return (
    <p className="empty loading" role="status">
      Loading…
    </p>
  );
}

interface AnsweredProps<Data> {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}

export function Answered<Data extends Caveats>({ query: { data, error }, children }: AnsweredProps<Data>) {
  if (!data) return error ? <Problem error={error} /> : <Loading />;
  return (
    <>
      {error && <Problem error={error} />}
      {error && <Notice>What follows is the last answer that came, and may be out of date.</Notice>}
      <Notices of={data} />
      {children(data)}
    </>
  );
}
