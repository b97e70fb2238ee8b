/** @import { Prefix, Profile } from "./shapes" */
import { barChart, figures, stackedChart } from "./charts.js";
import { dim, h, panel, row, tag } from "./dom.js";
import { counted, duration, rounded, shortId } from "./format.js";

const divergencesShown = 5;

/** @param {Profile} profile */
function timeline({ timeline: slices, time }) {
  if (!slices.length) return dim("Its log does not say when things happened.");
  const columns = slices.map((slice, at) => ({
    label: duration((at * (time.wall_ms ?? 0)) / Math.max(1, slices.length - 1)),
    parts: [slice.provider_ms, slice.tools_ms, slice.idle_ms],
  }));
  return stackedChart({ names: ["provider", "tools", "idle"], columns, format: duration, isStrip: true });
}

/** @param {Profile} profile */
function growth({ cache }) {
  const columns = cache.map(({ prompt_tokens: prompt, cached_tokens: cached }, at) => ({
    label: `turn ${at + 1}`,
    parts: [cached ?? 0, Math.max(0, (prompt ?? 0) - (cached ?? 0))],
  }));
  const known = columns.filter((_, at) => cache[at].prompt_tokens);
  return known.length ? stackedChart({ names: ["cached", "not cached"], columns: known }) : dim("Its log has no counts of tokens.");
}

/** @param {Profile} profile */
function generation({ generation: { by_turn_type: types } }) {
  const bars = Object.entries(types).map(([label, { output_tokens: tokens, turns }]) => ({
    label,
    value: tokens ?? 0,
    text: `${rounded(tokens)} tokens, ${counted(turns, "turn")}`,
  }));
  return bars.length ? barChart(bars) : dim("The model took no turn.");
}

/** @param {Prefix} prefix */
function divergences({ families }) {
  const pairs = families.flatMap((family) => family.pairs);
  const changed = pairs.filter((pair) => pair.part && pair.before !== pair.after);
  if (!pairs.some((pair) => pair.cause)) return [dim("Only a run that went through annals record shows where its prompts differ.")];
  if (!changed.length) return [dim("Each prompt only added to the one before.")];
  return changed.slice(0, divergencesShown).flatMap((pair) => [
    row(h("b", "", `Requests ${pair.earlier} and ${pair.later}`), dim(`${pair.part}, line ${pair.line}`), tag(pair.cause ?? "", "warm")),
    h("div", "pair", h("pre", "removed", pair.before), h("pre", "added", pair.after)),
  ]);
}

/** @type {(profile: Profile, prefix: Prefix, link?: HTMLElement) => HTMLElement} */
export function profilePage(profile, prefix, link) {
  const { time, findings } = profile;
  const totals = { "in all": duration(time.wall_ms), provider: duration(time.provider_ms), tools: duration(time.tools_ms), idle: duration(time.idle_ms), "tokens generated": rounded(profile.generation.output_tokens) };
  const panels = [
    figures(totals),
    h("div", "wide", panel("Where the time went", timeline(profile))),
    panel("Prompt tokens by turn", growth(profile)),
    panel("Generation by turn type", generation(profile)),
    panel("Where the prompt changed", divergences(prefix)),
    panel("What would save the most", findings.length ? findings.map(({ text }) => h("p", "", text)) : dim("Nothing stands out.")),
  ];
  return h("div", "", h("h1", "", `Profile of ${shortId(profile.session)}`), row(tag(profile.host), tag(profile.status), link), h("div", "grid", panels));
}
