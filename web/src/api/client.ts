// Requests to the server, about the project that the address names.
import { useMutation, useQuery, useQueryClient, type UseQueryResult } from "@tanstack/react-query";
import { useRef } from "react";

import { allProjects, currentProject } from "../app/address";
import { Refusal } from "./messages";
import type { Answers, Caveats, Values } from "./shapes";

export type Answer<Route extends keyof Answers> = Answers[Route] & Caveats;

const importPollMs = 1500;
/** Polling pauses this many times as long as the last answer took: one may hash a whole worktree. */
const pauseFactor = 5;
const token = new URLSearchParams(location.search).get("token") ?? "";

function projectValues(): Values {
  const project = currentProject();
  return project === allProjects ? { "all-workspaces": true } : { workspace: project || undefined };
}

async function post(route: string, values: Values, signal?: AbortSignal): Promise<unknown> {
  const response = await fetch(`/api/${route.split("?")[0]}`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: JSON.stringify({ ...projectValues(), ...values }),
    signal,
  }).catch(() => {
    throw new Refusal("Annals does not answer", "annals serve, then open the address that it prints");
  });
  const answer = (await response.json()) as { error?: { message: string; hint: string | null } };
  if (answer.error) throw new Refusal(answer.error.message, answer.error.hint);
  return answer;
}

export function ask<Route extends keyof Answers>(route: Route, values: Values, signal?: AbortSignal) {
  return post(route, values, signal) as Promise<Answer<Route>>;
}

interface Asking {
  enabled?: boolean;
  /** The least milliseconds between one answer and the next request. */
  every?: number;
  /** Names the value that limits a list. When only that changes, the old list stays until the new one comes. */
  growsBy?: string;
}

/** An answer belongs to its values: when they change, the old one is gone at once. */
export function useAnswer<Route extends keyof Answers>(
  route: Route,
  values: Values,
  { enabled, every, growsBy }: Asking = {},
): UseQueryResult<Answer<Route>> {
  const [project, subject] = [currentProject(), growsBy ? { ...values, [growsBy]: null } : values];
  const question = JSON.stringify([project, route, subject]);
  const answerMs = useRef(0);
  return useQuery<Answer<Route>>({
    // JSON drops undefined values, but `workspace: undefined` overrides the project. So names count too.
    queryKey: [question, route, Object.keys(values), growsBy && values[growsBy]],
    placeholderData: (earlier, query) => (query?.queryKey[0] === question ? earlier : undefined),
    queryFn: async ({ signal }) => {
      const start = performance.now();
      const answer = await ask(route, values, signal);
      answerMs.current = performance.now() - start;
      return answer;
    },
    enabled,
    // An answer that waits for an import is asked for again until it is whole.
    refetchInterval: ({ state }) => {
      if (state.data?.logs_left) return every ?? importPollMs;
      return every ? Math.max(every, pauseFactor * answerMs.current) : false;
    },
    // Pages and rows are kept for Back, but what is followed must not show an old state first.
    gcTime: every ? 30_000 : 300_000,
  });
}

/** The status of the project that the server was started in, whichever one the address names. */
export const useOwnStatus = () =>
  useAnswer("status", { workspace: undefined, "all-workspaces": undefined }).data;

/** Drops the answers on the page and asks for them again. The status stays, as the bar needs it. */
export function useAskAgain(): () => void {
  const queries = useQueryClient();
  return () =>
    void queries.resetQueries({ type: "active", predicate: ({ queryKey: [, route] }) => route !== "status" });
}

/** Changes the board. A call is ignored while an earlier one is under way. */
export function useChange(onDone?: (answer: unknown) => void) {
  const queries = useQueryClient();
  const isBusy = useRef(false);
  const { mutate, error, reset, isPending } = useMutation({
    mutationFn: ({ route, values }: { route: string; values: Values }) => post(route, values),
    onSuccess: async (answer) => {
      onDone?.(answer);
      await queries.invalidateQueries();
    },
    onSettled: () => {
      isBusy.current = false;
    },
  });
  function change(route: string, values: Values) {
    if (isBusy.current) return;
    isBusy.current = true;
    mutate({ route, values });
  }
  return { change, error, reset, isPending };
}
