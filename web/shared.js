// The start of a file that `show --html` or `profile --html` wrote, which holds its own data.
/** @import { Answers } from "./shapes" */
import { profilePage } from "./profile.js";
import { reader } from "./reader.js";

/** @type {Partial<Answers>} */
const { show, profile, "profile/prefix": prefix } = JSON.parse(document.getElementById("data")?.textContent ?? "{}");
const main = document.querySelector("main");

if (profile && prefix) main?.append(profilePage(profile, prefix));
if (show) {
  const { events = [] } = show;
  const prompts = events.filter(({ kind }) => kind === "prompt" || kind === "compaction");
  /** @type {import("./reader.js").Source} */
  const source = {
    session: { ...show.session, events: events.at(-1)?.seq ?? 0 },
    hasLinks: false,
    outline: Promise.resolve(prompts.map(({ seq, kind, text }) => `${seq} ${kind}: ${text.slice(0, 120).replace(/\s+/g, " ")}`).join("\n")),
    events: async (first, last) => events.filter(({ seq }) => seq >= first && seq <= last),
  };
  const first = events.at(0)?.seq ?? 1;
  main?.append(reader(source, first > 1 ? first : 0));
}
