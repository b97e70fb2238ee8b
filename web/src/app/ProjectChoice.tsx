import { useAnswer, useOwnStatus } from "../api/client";
import { address, allProjects, usePlace } from "./address";

// These views show particular sessions, which another project lacks. A switch leads home from them.
const viewsOfOneSubject = ["session", "compare"];

export function ProjectChoice() {
  const { view, params } = usePlace();
  const own = useOwnStatus();
  // A team's server knows its projects by names that no request can give.
  const listed = useAnswer("workspace/list", {}, { enabled: own?.source === "local" }).data;
  if (!own) return null;
  if (own.source === "demo") return <span className="tag">demo</span>;

  const chosen = params.project ?? "";
  const paths = new Set(listed?.workspaces.map(({ path }) => path).filter((path) => path.startsWith("/")));
  paths.delete(own.workspace ?? "");
  if (chosen !== "" && chosen !== allProjects) paths.add(chosen);
  const choose = (project: string) => {
    location.hash = address(viewsOfOneSubject.includes(view) ? "" : view, "", { project });
  };
  return (
    <select aria-label="Project" value={chosen} onChange={(event) => choose(event.target.value)}>
      <option value="">{own.workspace === null ? "All projects" : label(own.workspace)}</option>
      {own.workspace !== null && <option value={allProjects}>All projects</option>}
      {[...paths].map((path) => (
        <option key={path} value={path}>
          {label(path)}
        </option>
      ))}
    </select>
  );
}

// The folder's name comes first, as the bar has room for little more.
const label = (path: string) => path.replace(/^(.+)\/([^/]+)$/, "$2 — $1");
