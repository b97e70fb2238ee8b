// What Back and reload bring back: typed text, what was unfolded, and the place on the page.
import { useCallback, useEffect, useState, useSyncExternalStore } from "react";

import { subscribeToAddress } from "./address";

function visitId(): string {
  const state = history.state as { visit: string } | null;
  if (state) return state.visit;
  const visit = Math.random().toString(36).slice(2);
  history.replaceState({ visit }, "");
  return visit;
}

/** Names this entry of the browser's history. */
export const useVisit = () => useSyncExternalStore(subscribeToAddress, visitId);

export function recall<Value>(key: string): Value | undefined {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "") as Value;
  } catch {
    return undefined;
  }
}

export function remember(key: string, value: unknown): void {
  try {
    if (value === undefined) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // Storage is full or switched off. The page works without it.
  }
}

/** State that lasts as long as the tab. Setting `undefined` brings back `initial`. */
export function useKept<Value>(key: string, initial: Value): [Value, (value: Value | undefined) => void] {
  const [held, setHeld] = useState(() => ({ key, value: recall<Value>(key) }));
  const set = useCallback(
    (value: Value | undefined) => {
      remember(key, value);
      setHeld({ key, value });
    },
    [key],
  );
  if (held.key !== key) setHeld({ key, value: recall<Value>(key) });
  return [held.value ?? initial, set];
}

/** State of this entry of the browser's history. */
export function useVisitState<Value>(name: string, initial: Value) {
  return useKept(`${useVisit()} ${name}`, initial);
}

/** Calls `onInput` when the reader starts to move about. */
export function onReaderInput(onInput: () => void, signal: AbortSignal, area: EventTarget = window): void {
  for (const name of ["wheel", "touchstart", "pointerdown", "keydown"])
    area.addEventListener(name, onInput, { signal, passive: true });
}

/**
 * Returns to where this visit was left, which may take until its answers have come. A new visit
 * starts at the top, unless it only opens something within the same `view`.
 */
export function useScrollMemory(view: string): void {
  const visit = useVisit();
  useEffect(() => {
    scrollTo(0, 0);
  }, [view]);
  useEffect(() => {
    const key = `${visit} scroll`;
    const leaving = new AbortController();
    let wanted = recall<number>(key);
    const restore = () => wanted === undefined || scrollTo(0, wanted);
    const growth = new ResizeObserver(restore);
    const save = () => wanted !== undefined || visitId() !== visit || remember(key, scrollY);
    history.scrollRestoration = "manual";
    growth.observe(document.body);
    onReaderInput(() => (wanted = undefined), leaving.signal);
    addEventListener("scroll", save, { signal: leaving.signal, passive: true });
    return () => {
      growth.disconnect();
      leaving.abort();
    };
  }, [visit]);
}
