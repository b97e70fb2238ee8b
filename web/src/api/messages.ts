// The server words its advice for the command line. Here it becomes advice for the page.

const rewordings: [RegExp, string][] = [
  [/^or accept it with --waive.*/, "or accept it with a waiver, which is recorded"],
  [/^annals fact add .*--resolves (\d+).*/, "resolve blocker $1 first"],
  [/^annals fact add .*/, "add a fact that shows that it works"],
  [/^finish that first: .*/, "finish that task first"],
  [/^if its owner has gone, .*/, "if its owner has gone, take it over"],
  [/^if the lead has gone, .*/, "if the lead has gone, take the lead"],
  [/^annals task claim \d+ makes it yours/, "claim it to make it yours"],
  [/^if something is wrong with it, add --kind blocker/, "if something is wrong with it, add a blocker"],
  [/^add --evidence PATH/, "name the file too"],
  [/^add --param .*/, "write the value into the query"],
  [/^annals graph schema lists them/, "the schema lists them"],
  [/^(.*), or allow more with --[a-z-]+$/, "$1"],
  [/^--all-workspaces .*/, "it may be in another project"],
  [/^(?:run )?annals (serve|index|salvage|doctor|team)\b(.*)/, "run annals $1$2"],
  [/^(mend that, then )?annals (task verify \d+).*/, "$1run annals $2 in the task's worktree"],
];

const fieldLabels: Record<string, string> = {
  after: "“Comes after tasks”",
  parent: "“Part of task”",
  line: "the line",
  since: "“From”",
  until: "“To”",
  target: "the time",
  clip: "the number of bytes",
};

/** A profile's finding, without the sentences that only name a command. */
export const findingText = (text: string) =>
  text
    .replace("`annals affected --run` runs", "The Tests view lists")
    .replace(/ ?[^.]*`annals [^`]*`[^.]*\./g, "");

function reworded(clause: string): string[] {
  const rule = rewordings.find(([pattern]) => pattern.test(clause));
  if (rule) return [clause.replace(...rule)];
  return /(^|\s)--[a-z]|\bannals [a-z]/.test(clause) ? [] : [clause];
}

const capitalised = (text: string) =>
  text.replace(/^[a-z]+\s/, (word) => word[0].toUpperCase() + word.slice(1));

/** A warning keeps its first clause, which says what happened. */
export function noticeText(notice: string): string {
  const [cause, ...advice] = notice.split("; ");
  return `${[cause, ...advice.flatMap(reworded)].join("; ")}.`;
}

export class Refusal extends Error {
  readonly hint: string;

  constructor(message: string, hint: string | null) {
    super(
      capitalised(message.replace(/^--([a-z-]+)/, (_, name: string) => fieldLabels[name] ?? "this field")),
    );
    this.hint = capitalised((hint ?? "").split("; ").flatMap(reworded).join("; "));
  }
}
