// A session of any length: only a few chunks of it are on the page at a time.
/** @import { LogEvent, Session } from "./shapes" */
import { dim, h, isInView, panel, problem, row, tag } from "./dom.js";
import { eventElement } from "./event.js";
import { address, counted, eventAddress, when } from "./format.js";

const chunkEvents = 100;
const chunksKept = 4;
const reachPixels = 1200;

/**
 * @typedef {object} Source
 * @property {Session} session
 * @property {(first: number, last: number) => Promise<LogEvent[]>} events
 * @property {Promise<string>} outline Lines that start with an event's number.
 * @property {boolean} hasLinks To other sessions.
 * @property {(seq: number) => void} [onMove]
 */

class EventWindow {
  element = h("div", "");
  #first = 0;
  #target = 0;
  #jumps = 0;
  #isLoading = false;
  #source;

  /** @param {Source} source */
  constructor(source) {
    this.#source = source;
  }

  /** @param {number} index */
  async #chunk(index) {
    const { events, session, hasLinks } = this.#source;
    const found = await events(index * chunkEvents + 1, Math.min(session.events, (index + 1) * chunkEvents));
    return h("div", "", found.map((event) => eventElement(event, event.seq === this.#target, hasLinks)));
  }

  /** @param {number} seq Zero for the start, with nothing marked. */
  async jump(seq) {
    const own = ++this.#jumps;
    this.#target = Math.min(seq, this.#source.session.events);
    const index = Math.floor(Math.max(0, this.#target - 1) / chunkEvents);
    this.#isLoading = true;
    const chunk = await this.#chunk(index).catch(problem);
    if (own !== this.#jumps) return;
    this.#first = index;
    this.element.replaceChildren(chunk);
    chunk.querySelector(".target")?.scrollIntoView();
    this.#isLoading = false;
    this.extend();
  }

  // Loads what the reader is about to scroll to, and drops what is far behind.
  async extend() {
    const { top, bottom } = this.element.getBoundingClientRect();
    const next = this.#first + this.element.children.length;
    const goesOn = bottom < innerHeight + reachPixels && next * chunkEvents < this.#source.session.events;
    if (this.#isLoading || !this.element.isConnected || !(goesOn || (top > -reachPixels && this.#first > 0))) return;
    const own = this.#jumps;
    this.#isLoading = true;
    const chunk = await this.#chunk(goesOn ? next : this.#first - 1).catch(problem);
    if (own !== this.#jumps) return;
    const anchor = (goesOn ? this.element.lastElementChild : this.element.firstElementChild) ?? chunk;
    const anchorTop = anchor.getBoundingClientRect().top;
    this.element[goesOn ? "append" : "prepend"](chunk);
    const isFull = this.element.children.length > chunksKept;
    if (isFull) (goesOn ? this.element.firstElementChild : this.element.lastElementChild)?.remove();
    this.#first += goesOn ? Number(isFull) : -1;
    scrollBy(0, anchor.getBoundingClientRect().top - anchorTop);
    // After a failure, only a jump tries again.
    this.#isLoading = chunk.matches(".problem");
    this.extend();
  }
}

/** @type {(outline: string, session: string, jump: (seq: number) => void) => HTMLElement[]} */
function outlineLinks(outline, session, jump) {
  return [...outline.matchAll(/^(\d+) (?:[\d-]+ [\d:]+ )?((\w+).*)$/gm)].map(([, seq, text, kind]) => {
    const link = h("a", { href: eventAddress(session, Number(seq)), class: kind === "prompt" ? kind : "", title: text }, `${seq} ${text.replace(/^tool_\w+ |file_path: \S*\//g, "")}`);
    link.hidden = kind === "tool_result" && !text.includes("(failed)");
    link.addEventListener("click", (event) => {
      event.preventDefault();
      jump(Number(seq));
    });
    return link;
  });
}

/** @param {Source} source */
function readerHeading({ session, hasLinks }) {
  const size = [when(session.ended), counted(session.events, "event"), session.branch].filter(Boolean).join(" · ");
  const parent = session.parent && h("a", { href: address("session", session.parent) }, "Its parent");
  const links = hasLinks ? [h("a", { href: address("profile", session.id) }, "Profile"), parent] : [];
  return [h("h1", "", session.title || session.id), row(tag(session.host), dim(size), links, session.resume && h("code", "dim", session.resume))];
}

/** @type {(source: Source, target: number, signal?: AbortSignal) => HTMLElement} */
export function reader(source, target, signal) {
  const events = new EventWindow(source);
  const place = h("input", { type: "range", min: "1", max: String(source.session.events), value: String(target || 1), "aria-label": "Place in the session" });
  const note = (/** @type {number} */ seq) => {
    place.value = String(seq);
    source.onMove?.(seq);
  };
  const jump = (/** @type {number} */ seq) => {
    note(seq);
    events.jump(seq);
  };
  place.addEventListener("change", () => jump(place.valueAsNumber));
  const notePlace = () => {
    const inView = [...events.element.querySelectorAll(".event")].filter(isInView);
    const shown = inView.find((event) => event.matches(".target")) ?? inView[0];
    if (shown && scrollY > 0) note(Number(shown.getAttribute("data-seq")));
  };
  let pause = 0;
  const onScroll = () => {
    events.extend();
    clearTimeout(pause);
    pause = setTimeout(() => signal?.aborted || notePlace(), 200);
  };
  addEventListener("scroll", onScroll, { passive: true, signal });
  const outline = h("div", "outline");
  source.outline.then((text) => outline.append(...outlineLinks(text, source.session.id, jump)), (error) => outline.append(problem(error)));
  // It can scroll to its target only once it is on the page.
  if (source.session.events > 0) setTimeout(() => events.jump(target));
  return h("div", "", readerHeading(source), h("div", "reader", events.element, h("aside", "", panel("Outline", place, outline))));
}
