// The server takes any path for a project, so a mistyped one would look like an empty history.
import type { ReactNode } from "react";

import { useAnswer, useOwnStatus } from "../api/client";
import { allProjects } from "./address";

const recheckMs = 4000;

/** Whether `project` is not the server's own, and has neither a session nor a task. */
function useIsUnknown(project: string): boolean {
  const own = useOwnStatus();
  const isOther = own !== undefined && ![own.workspace, allProjects, ""].includes(project);
  const history = useAnswer("sessions", { limit: 1 }, { enabled: isOther, every: recheckMs }).data;
  const hasNoSessions = isOther && history?.total === 0 && !history.logs_left;
  const board = useAnswer("task/list", { all: true }, { enabled: hasNoSessions, every: recheckMs }).data;
  return hasNoSessions && board?.tasks.length === 0;
}

/** Shows its children, unless the project turns out to be unknown. */
export function KnownProject({ project, children }: { project: string; children: ReactNode }) {
  if (!useIsUnknown(project)) return children;
  return (
    <div className="view">
      <div className="problem" role="alert">
        <p>There is no project “{project}”: Annals has no session or task there.</p>
        <p className="hint">Choose another at the top of the page.</p>
      </div>
    </div>
  );
}
