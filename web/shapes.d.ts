// The parts of the operations' JSON that the page reads.

export type Values = Record<string, string | number | boolean | string[] | null | undefined>;
export type Tokens = { input: number; output: number; cache_read: number; cache_write: number };

export interface Session {
  id: string;
  host: string;
  title: string;
  branch: string | null;
  parent: string | null;
  subagent: boolean;
  ended: string | null;
  events: number;
  prompts: number;
  tool_calls: number;
  tokens: Tokens;
  resume: string | null;
}

export interface FileEdit {
  kind: string;
  path: string;
  old: string;
  new: string;
  moved_to?: string;
}

export interface LogEvent {
  seq: number;
  kind: string;
  time: string | null;
  text: string;
  tool?: string | null;
  command?: string | null;
  failed?: boolean;
  files_edited?: string[];
  edits?: FileEdit[];
  subagent?: string | null;
}

export interface Hit extends Pick<LogEvent, "seq" | "kind" | "time" | "tool" | "failed"> {
  session: string;
  host: string;
  title: string;
  snippet: string;
  highlights: [number, number][];
}

export interface Task {
  id: number;
  title: string;
  status: string;
  owner: string | null;
  priority: number;
  open_blockers: number;
  facts: number;
  stale?: boolean;
  waits_for?: number[];
  after?: number[];
  note?: string;
}

export type Fact = { task: number | null; kind: string; confidence: string; text: string; path: string | null; open?: boolean };

export interface TaskDetail {
  task: Task;
  receipt?: { passed: boolean; command: string; tests: string[]; output: string; time: string };
  facts: Fact[];
  history: { time: string; actor: string; action: string; note: string | null }[];
}

export type Spent = { provider_ms: number; tools_ms: number; idle_ms: number };
export type Generation = { output_tokens: number | null; turns: number };

export interface Profile {
  session: string;
  host: string;
  status: string;
  time: { [Part in keyof Spent | "wall_ms"]: number | null };
  timeline: Spent[];
  generation: Generation & { by_turn_type: Record<string, Generation> };
  cache: { prompt_tokens: number | null; cached_tokens: number | null }[];
  findings: { text: string }[];
}

export interface Prefix {
  families: { pairs: { earlier: number; later: number; cause?: string; part?: string | null; line?: number | null; before?: string; after?: string }[] }[];
}

export type Spending = { tokens: Tokens; total_tokens: number; cache_hit_rate: number | null; cost_usd: number | null; unpriced_tokens: number };

export interface Answers {
  sessions: { sessions: Session[] };
  search: { corrections: { typed: string; meant: string }[]; hits: Hit[]; complete: boolean; next_page: string | null };
  show: { session: Session; events?: LogEvent[]; outline?: string };
  board: { items: Fact[] };
  "task/list": { tasks: Task[] };
  "task/show": TaskDetail;
  "task/add": { task: Task };
  "task/accept": { task: Task };
  "task/reject": { task: Task };
  profile: Profile;
  "profile/prefix": Prefix;
  usage: { rows: (Spending & Record<string, unknown>)[]; totals: Spending };
  affected: { mode: string; tests: string[]; total_tests: number; changed: string[]; untested: string[]; reasons: { test: string | null; chain: string[]; message: string }[]; warnings: { message: string }[] };
  why: { path: string; sessions: (Session & { turns: { seq: number; time: string; request: string; proposal: string | null; explanation: string | null }[] })[]; tasks: Task[]; decisions: Fact[]; commits: { id: string; subject: string }[]; tests: string[] };
  fix: { fixes: { session: string; host: string; time: string; command: string; failed_seq: number; commands: string[]; files: string[] }[] };
  query: { columns: string[]; rows: unknown[][] };
}

// What a view is given. The signal fires when the reader goes elsewhere.
export type Visit = { id: string; params: URLSearchParams; signal: AbortSignal };
