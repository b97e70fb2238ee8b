// Shows the view that the address names, and handles the keys.
/** @import { Visit } from "./shapes" */
import { boardView } from "./board.js";
import { affectedView, fixView, whyView } from "./code.js";
import { empty, h, isInView, problem } from "./dom.js";
import { address } from "./format.js";
import { queryView } from "./query.js";
import { searchView } from "./search.js";
import { profileView, sessionView } from "./session.js";
import { usageView } from "./usage.js";

/** @type {{ name: string, title: string, show: (visit: Visit) => Promise<Node>, isListed?: false }[]} */
const views = [
  { name: "", title: "Search", show: searchView },
  { name: "board", title: "Board", show: boardView },
  { name: "why", title: "Why", show: whyView },
  { name: "fix", title: "Fix", show: fixView },
  { name: "tests", title: "Tests", show: affectedView },
  { name: "usage", title: "Usage", show: usageView },
  { name: "query", title: "Query", show: queryView },
  { name: "session", title: "Session", show: sessionView, isListed: false },
  { name: "profile", title: "Profile", show: profileView, isListed: false },
];
const links = views
  .filter(({ isListed }) => isListed !== false)
  .map(({ name, title }, at) => h("a", { href: address(name), title: `Key ${at + 1}` }, title));
const main = document.querySelector("main") ?? document.body;
let leaving = new AbortController();

/** @param {string} name */
function markView(name) {
  const view = views.find((known) => known.name === name);
  document.title = `${view?.title ?? "Not found"} · Annals`;
  for (const link of links) link.ariaCurrent = link.hash === address(name) ? "page" : null;
  return view;
}

/** @param {AbortSignal} signal */
async function currentView(signal) {
  const { pathname, searchParams: params } = new URL(location.hash.slice(1), location.origin);
  const [, name, id = ""] = pathname.split("/");
  const view = markView(name);
  return view ? view.show({ id: decodeURIComponent(id), params, signal }) : empty("There is no such view.");
}

// Going back to a search finds it as it was left: its pages, its place and its focus.
/** @type {{ url: string, nodes: Node[], top: number, focus: Element | null, leaving: AbortController } | undefined} */
let lastSearch;

/** @param {string} oldUrl */
function leave(oldUrl) {
  if (!/^(#\/?)?(\?|$)/.test(new URL(oldUrl).hash)) return leaving.abort();
  if (lastSearch?.leaving !== leaving) lastSearch?.leaving.abort();
  lastSearch = { url: oldUrl, nodes: [...main.childNodes], top: scrollY, focus: document.activeElement, leaving };
}

/** @param {HashChangeEvent} [event] */
async function route(event) {
  if (event) leave(event.oldURL);
  const own = (leaving = new AbortController());
  if (lastSearch?.url === location.href && location.hash.includes("query=") && lastSearch.focus?.matches("a.card")) {
    leaving = lastSearch.leaving;
    main.replaceChildren(...lastSearch.nodes);
    markView("");
    if (lastSearch.focus instanceof HTMLElement) lastSearch.focus.focus();
    return scrollTo(0, lastSearch.top);
  }
  const slow = setTimeout(() => own === leaving && main.replaceChildren(empty("Loading…")), 300);
  const shown = await currentView(own.signal).catch(problem);
  clearTimeout(slow);
  if (own !== leaving) return;
  main.replaceChildren(shown);
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** @param {number} step */
function moveFocus(step) {
  const stops = [...main.querySelectorAll("a.card, div.card[tabindex], summary")];
  const at = stops.findIndex((stop) => stop === document.activeElement && isInView(stop));
  const next = at < 0 ? stops.find(isInView) : stops[at + step];
  if (next instanceof HTMLElement) next.focus();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || !(event.target instanceof Element)) return;
  const field = main.querySelector("form input, form textarea");
  if (event.key === "Escape") main.focus({ preventScroll: true });
  else if (event.key === "ArrowDown" && event.target.matches("form input")) moveFocus(1);
  else if (event.target.matches("input, select, textarea")) return;
  else if (event.key === "/" && field instanceof HTMLElement) field.focus();
  else if (event.key === "/") location.hash = address("");
  else if (event.key === "j" || event.key === "k") moveFocus(event.key === "j" ? 1 : -1);
  else if (/^[1-9]$/.test(event.key)) links[Number(event.key) - 1]?.click();
  else return;
  event.preventDefault();
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = dataset.theme = isDark ? "light" : "dark";
}

document.documentElement.dataset.theme = localStorage.theme ?? "";
document.querySelector("nav")?.append(...links);
document.getElementById("theme")?.addEventListener("click", switchTheme);
history.scrollRestoration = "manual";
addEventListener("keydown", onKey);
addEventListener("hashchange", route);
route();
