/** @import { LogEvent } from "./shapes" */
import { diff } from "./diff.js";
import { dim, h, row, tag } from "./dom.js";
import { address, when } from "./format.js";

/** @type {Record<string, string>} */
const kindNames = { prompt: "Prompt", reply: "Reply", reasoning: "Thinking", todo: "Todo list", notice: "Notice", compaction: "Compacted", tool_call: "Call", tool_result: "↳" };

/** @param {LogEvent} event */
function gistOf(event) {
  if (event.kind === "tool_call" && event.files_edited?.length)
    return event.files_edited.map((path) => path.split("/").slice(-3).join("/")).join(", ");
  return (event.command ?? event.text).trim().slice(0, 200);
}

/**
 * Its text is laid out only once it is opened.
 * @param {LogEvent} event
 * @param {boolean} isOpen
 * @param {boolean} hasLinks
 */
function folded(event, isOpen, hasLinks) {
  const isEdit = event.kind === "tool_call" && Boolean(event.files_edited?.length);
  const name = (event.kind === "tool_call" && event.tool) || kindNames[event.kind];
  const subagent = event.subagent && (hasLinks ? h("a", { href: address("session", event.subagent) }, "subagent") : tag("subagent"));
  const gist = h(event.kind === "tool_call" ? "code" : "span", event.kind === "tool_call" ? "" : "dim", gistOf(event));
  const summary = h("summary", { title: `#${event.seq} ${when(event.time)}` }, h("b", "", name), event.failed && tag("failed", "bad"), subagent, gist);
  const details = h("details", "card", summary);
  const fill = () => {
    if (details.children.length === 1) details.append(h("div", "", event.edits?.length ? diff(event.edits) : h("pre", "", event.text)));
  };
  details.addEventListener("toggle", fill);
  details.open = isOpen || (isEdit && event.text.length < 1500);
  if (details.open) fill();
  return details;
}

/** @type {(event: LogEvent, isTarget: boolean, hasLinks: boolean) => HTMLElement} */
export function eventElement(event, isTarget, hasLinks) {
  const body = ["prompt", "reply"].includes(event.kind)
    ? h("div", { class: "card", tabindex: "-1" }, row(h("b", "", kindNames[event.kind]), dim(`#${event.seq} · ${when(event.time)}`)), h("div", "prose", event.text))
    : folded(event, isTarget, hasLinks);
  return h("div", { class: `event ${event.kind} ${isTarget ? "target" : ""}`, "data-seq": String(event.seq) }, body);
}
