// Light or dark: the system's choice, until the reader makes another.
import { useSyncExternalStore } from "react";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const { dataset } = document.documentElement;

const currentTheme = () => dataset.theme || (prefersDark.matches ? "dark" : "light");

function subscribe(onChange: () => void): () => void {
  const choice = new MutationObserver(onChange);
  choice.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  prefersDark.addEventListener("change", onChange);
  return () => {
    choice.disconnect();
    prefersDark.removeEventListener("change", onChange);
  };
}

export const useTheme = () => useSyncExternalStore(subscribe, currentTheme);

export function restoreTheme(): void {
  try {
    dataset.theme = localStorage.getItem("theme") ?? "";
  } catch {
    // Storage is switched off, so the system's choice holds.
  }
}

export function switchTheme(): void {
  dataset.theme = currentTheme() === "dark" ? "light" : "dark";
  try {
    localStorage.setItem("theme", dataset.theme);
  } catch {
    // Storage is full or switched off, so the choice lasts until a reload.
  }
}
