// The address after "#" says what is shown: #/VIEW/ID?PARAMETERS.
import { useMemo, useSyncExternalStore } from "react";

export type Params = Record<string, string | undefined>;

export interface Place {
  view: string;
  id: string;
  params: Params;
}

export const allProjects = "*";

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function placeIn(hash: string): Place {
  const [, view = "", id = "", query = ""] = /^#?\/?([^/?]*)\/?([^?]*)\??(.*)$/s.exec(hash) ?? [];
  return { view, id: decoded(id), params: Object.fromEntries(new URLSearchParams(query)) };
}

/** Empty for the one that the server was started in. */
export const currentProject = () => placeIn(location.hash).params.project ?? "";

/** Within the current project. Empty parameters are left out. */
export function address(view: string, id: string | number = "", params: Params = {}): string {
  const given = Object.entries({ project: currentProject(), ...params }).filter(([, value]) => value);
  const query = new URLSearchParams(given).toString();
  return `#/${view}${id && `/${encodeURIComponent(id)}`}${query && `?${query}`}`;
}

export const eventAddress = (session: string, seq: number, marks: string[] = []) =>
  address("session", session, { at: String(seq), mark: marks.join("\n") });

export const fileAddress = (path: string, line?: number | null) =>
  address("why", "", { path, line: line ? String(line) : "" });

function changedAddress(changes: Params): string {
  const { view, id, params } = placeIn(location.hash);
  return address(view, id, { ...params, ...changes });
}

/** Changes some parameters, as a step that Back undoes. */
export function pushParams(changes: Params): void {
  location.hash = changedAddress(changes);
}

/** Changes some parameters of the present step. */
export function replaceParams(changes: Params): void {
  history.replaceState(history.state, "", changedAddress(changes));
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export function subscribeToAddress(onChange: () => void): () => void {
  const leaving = new AbortController();
  for (const name of ["hashchange", "popstate"]) addEventListener(name, onChange, { signal: leaving.signal });
  return () => leaving.abort();
}

export function usePlace(): Place {
  const hash = useSyncExternalStore(subscribeToAddress, () => location.hash);
  return useMemo(() => placeIn(hash), [hash]);
}
