/** @import { Visit } from "./shapes" */
import { ask } from "./api.js";
import { h } from "./dom.js";
import { address, eventAddress } from "./format.js";
import { profilePage } from "./profile.js";
import { reader } from "./reader.js";

const chunkCharacters = 1_000_000;

/** @param {Visit} visit */
export async function sessionView({ id, params, signal }) {
  const { session } = await ask("show", { session: id, around: 1, context: 0, budget: 200 }, signal);
  /** @type {import("./reader.js").Source} */
  const source = {
    session,
    hasLinks: true,
    outline: ask("show", { session: id, outline: true, budget: 30_000 }, signal).then(({ outline = "" }) => outline),
    onMove: (seq) => history.replaceState(null, "", eventAddress(id, seq)),
    async events(first, last) {
      const context = Math.ceil((last - first) / 2);
      const { events = [] } = await ask("show", { session: id, around: first + context, context, budget: chunkCharacters }, signal);
      return events.filter(({ seq }) => seq >= first && seq <= last);
    },
  };
  return reader(source, Number(params.get("at")) || 0, signal);
}

/** @param {Visit} visit */
export async function profileView({ id, signal }) {
  const [profile, prefix] = await Promise.all([ask("profile", { run: id }, signal), ask("profile/prefix", { run: id }, signal)]);
  return profilePage(profile, prefix, h("a", { href: address("session", id) }, "Read the session"));
}
