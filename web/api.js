/** @import { Answers, Values } from "./shapes" */

const token = new URLSearchParams(location.search).get("token");

/**
 * Runs an operation. A refusal is thrown, with its hint as the cause.
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {Values} values Those that are empty are left out.
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answers[Name]>}
 */
export async function ask(name, values, signal) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const request = { method: "POST", headers, body: JSON.stringify(values), signal };
  const response = await fetch(`/api/${name}`, request).catch(() => {
    throw new Error("Annals does not answer", { cause: "run annals serve again, and open the address that it prints" });
  });
  const answer = await response.json();
  if (answer.error) throw new Error(answer.error.message, { cause: answer.error.hint });
  return answer;
}
