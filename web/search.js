/** @import { Hit, Session, Values, Visit } from "./shapes" */
import { ask } from "./api.js";
import { button, dim, empty, h, problem, row, tag } from "./dom.js";
import { askingForm, choice, textField } from "./form.js";
import { address, counted, eventAddress, when } from "./format.js";

/** @param {Hit} hit Its highlights count bytes of UTF-8. */
function highlighted({ snippet, highlights }) {
  const bytes = new TextEncoder().encode(snippet);
  const cuts = [0, ...highlights.flat(), bytes.length];
  return cuts.slice(1).map((end, at) => {
    const text = new TextDecoder().decode(bytes.subarray(cuts[at], end));
    return at % 2 ? h("mark", "", text) : text;
  });
}

/** @param {Hit} hit */
function hitCard(hit) {
  const kind = tag(hit.tool ?? hit.kind.replace("_", " "), hit.failed ? "bad" : "");
  const heading = row(h("b", "", hit.title), tag(hit.host), kind, dim(when(hit.time)));
  const href = eventAddress(hit.session, hit.seq);
  return h("a", { class: "card", href }, heading, h("p", "", highlighted(hit)));
}

/** @param {Session} session */
function sessionCard(session) {
  const size = `${counted(session.prompts, "prompt")} · ${counted(session.tool_calls, "tool call")}`;
  const heading = row(h("b", "", session.title || session.id), tag(session.host), session.subagent && tag("subagent"));
  const details = dim([when(session.ended), size, session.branch].filter(Boolean).join(" · "));
  return h("a", { class: "card", href: address("session", session.id) }, heading, details);
}

/** @type {(request: Values, signal: AbortSignal) => Promise<Node>} */
async function hitList(request, signal) {
  const { hits, corrections, complete, next_page: page } = await ask("search", request, signal);
  if (!hits.length && complete) return empty("Nothing matches. Try fewer words, or fewer filters.");
  const note = !complete && dim("Not all of the history has been searched yet.");
  const more = button("More", async () => more.replaceWith(await hitList({ ...request, page }, signal).catch(problem)));
  const respelt = corrections.map(({ typed, meant }) => dim(`Nothing holds "${typed}", so this is for "${meant}".`));
  return h("div", "stack", respelt, hits.map(hitCard), note, page && more);
}

/** @type {(filters: Values, limit: number, signal: AbortSignal) => Promise<Node>} */
async function sessionList(filters, limit, signal) {
  const { sessions } = await ask("sessions", { ...filters, limit, timeout: "2s" }, signal);
  if (!sessions.length) return empty("No session here. annals --all-workspaces serve looks in every project, and annals --demo serve has samples.");
  const more = button("More", async () => list.replaceWith(await sessionList(filters, 2 * limit, signal).catch(problem)));
  const list = h("div", "stack", h("h2", "", "Latest sessions"), sessions.map(sessionCard), sessions.length === limit && more);
  return list;
}

/** @type {(values: Record<string, string>, signal: AbortSignal) => Promise<Node>} */
async function findings({ query, mode, host, kind, since, failed }, signal) {
  if (query) {
    const how = { literal: mode === "literal", regex: mode === "regex", limit: 20, timeout: "3s" };
    return hitList({ query, host, kind, since, failed: Boolean(failed), ...how }, signal);
  }
  if (kind || failed) return empty("Type some words to look for among those events.");
  return sessionList({ host, since }, 50, signal);
}

/** @param {Visit} visit */
export async function searchView(visit) {
  const { sessions } = await ask("sessions", { limit: 200, timeout: "2s" }, visit.signal);
  const hosts = Object.fromEntries(sessions.map(({ host }) => [host, host]));
  const kinds = { "": "Any event", prompt: "Prompts", reply: "Replies", reasoning: "Reasoning", tool_call: "Tool calls", tool_result: "Tool results" };
  const fields = [
    textField("query", "Search the history"),
    choice("mode", "How to match", { "": "Words", literal: "Exact text", regex: "Pattern" }),
    choice("host", "Agent", { "": "Any agent", ...hosts }),
    choice("kind", "Kind of event", kinds),
    choice("since", "Period", { "": "Any time", "1d": "Last day", "1w": "Last week", "30d": "Last 30 days" }),
    h("label", "", h("input", { type: "checkbox", name: "failed" }), " Failures"),
  ];
  return askingForm(visit, fields, findings, true);
}
