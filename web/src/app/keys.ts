// The keyboard's shortcuts. Whatever j and k stop at has the attribute data-stop.
import { useEffect } from "react";

import { address } from "./address";

function isInView(element: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  const areaTop = element.closest(".events")?.getBoundingClientRect().top ?? 0;
  return bottom > areaTop && top < innerHeight;
}

function moveFocus(step: number): void {
  const stops = [...document.querySelectorAll<HTMLElement>("[data-stop]")];
  const at = stops.findIndex((stop) => stop === document.activeElement && isInView(stop));
  (at < 0 ? stops.find(isInView) : stops[at + step])?.focus();
}

function focusField(): void {
  const field = document.querySelector<HTMLElement>("main form :is(input, textarea)");
  if (field) field.focus();
  else location.hash = address("search");
}

function onKey(event: KeyboardEvent): void {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof HTMLElement)) return;
  if (key === "Escape") target.blur();
  else if (key === "ArrowDown" && target.matches("input[type=search]")) moveFocus(1);
  else if (target.matches("input, select, textarea")) return;
  else if (key === "/") focusField();
  else if (key === "j" || key === "k") moveFocus(key === "j" ? 1 : -1);
  else if (/^\d$/.test(key)) document.querySelector<HTMLElement>(`[aria-keyshortcuts="${key}"]`)?.click();
  else return;
  event.preventDefault();
}

export function useKeys(): void {
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
