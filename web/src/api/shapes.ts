// The parts of the operations' JSON that the page reads. tests/page/shapes_test.mjs checks them.

export type Values = Record<string, string | number | boolean | string[] | null | undefined>;

/** What any answer may say of its own gaps. */
export interface Caveats {
  notices?: string[];
  logs_left?: number;
  damaged_sessions?: { id: string }[];
}

export interface Tokens {
  input: number;
  output: number;
  cache_read: number;
  cache_write: number;
}

export interface Cost {
  cost_usd: number | null;
  unpriced_tokens: number;
}

export interface Spending extends Cost {
  tokens: Tokens;
  total_tokens: number;
  cache_hit_rate: number | null;
}

export interface Session extends Cost {
  id: string;
  host: string;
  title: string;
  workspace: string;
  branch: string | null;
  parent: string | null;
  subagent: boolean;
  started: string | null;
  ended: string | null;
  events: number;
  prompts: number;
  tool_calls: number;
  resume: string | null;
}

export interface Change {
  path: string;
  old: string;
  new: string;
}

export interface FileEdit extends Change {
  kind: string;
  moved_to?: string;
}

export interface LogEvent {
  seq: number;
  kind: string;
  time: string | null;
  text: string;
  tool?: string | null;
  command?: string | null;
  arguments?: unknown;
  edits?: FileEdit[];
  files_read?: string[];
  result_seq?: number | null;
  call_seq?: number | null;
  failed?: boolean;
  exit_code?: number | null;
  duration_ms?: number | null;
  subagent?: string | null;
}

export interface Hit {
  session: string;
  seq: number;
  kind: string;
  time: string | null;
  tool: string | null;
  failed: boolean;
  host: string;
  title: string;
  snippet: string;
  /** Offsets in bytes of UTF-8. */
  highlights: [number, number][];
}

export interface SearchPage {
  hits: Hit[];
  board: { task: number | null; label: string; snippet: string }[];
  corrections: { typed: string; meant: string }[];
  stopped: string;
  next_page: string | null;
}

export interface Task {
  id: number;
  title: string;
  status: string;
  owner: string | null;
  lead: string;
  priority: number;
  labels: string[];
  parent: number | null;
  run: string | null;
  ready: boolean;
  open_blockers: number;
  facts: number;
  updated: string | null;
}

export interface ListedTask extends Task {
  stale: boolean;
  waits_for: number[];
}

export interface WholeTask extends ListedTask {
  note: string;
  after: number[];
  verify: string | null;
}

export interface Fact {
  id: number;
  task: number | null;
  kind: string;
  confidence: string;
  text: string;
  path: string | null;
  line: number | null;
  actor: string;
  run: string | null;
  time: string;
  open?: boolean;
  resolves?: number;
  outdated?: boolean;
  is_evidence?: boolean;
}

export interface Handoff {
  id: number;
  task: number;
  from: string;
  to: string;
  note: string;
  time: string;
}

export interface Receipt {
  passed: boolean;
  stale: string | null;
  timed_out: boolean;
  exit_status: number;
  command: string;
  tests: string[];
  output: string;
  time: string;
}

export interface TaskDetail {
  task: WholeTask;
  receipt?: Receipt;
  facts: Fact[];
  handoffs: Handoff[];
  history: { time: string; actor: string; action: string; note: string | null }[];
}

export interface Work {
  work_ms: number | null;
  provider_ms: number | null;
  installs_ms: number | null;
  builds_ms: number | null;
  tests_ms: number | null;
  probes_ms: number | null;
  other_ms: number | null;
}

export interface Generation {
  output_tokens: number | null;
  duration_ms: number | null;
  turns: number;
  write_bytes: number;
  edit_bytes: number;
}

export interface SlowCall {
  seq: number;
  call: string;
  duration_ms: number;
}

export interface CacheUse {
  seq: number | null;
  verdict: string;
  estimated: boolean;
  prompt_tokens: number | null;
  cached_tokens: number | null;
}

export interface RunCost extends Spending {
  has_list_price: boolean;
}

export interface Profile {
  session: string;
  host: string;
  status: string;
  failure: string | null;
  cost: RunCost;
  time: Work & {
    wall_ms: number | null;
    idle_ms: number | null;
    estimated: boolean;
    prefill_ms: number | null;
    generation_ms: number | null;
    load_ms: number | null;
    by_phase: Record<string, Work>;
  };
  timeline: { provider_ms: number; tools_ms: number; idle_ms: number }[];
  slowest_calls: SlowCall[];
  generation: Generation & { by_scope: Record<string, Generation>; by_turn_type: Record<string, Generation> };
  history: {
    growth_tokens: { tool_results: number; model_text: number; prompts: number };
    resent_tokens: number | null;
    clip_bytes: number;
    saved_tokens: number | null;
    largest_results: {
      seq: number;
      call: string;
      bytes: number;
      resent_tokens: number;
      saved_tokens: number;
    }[];
  };
  cache: CacheUse[];
  findings: { text: string; saves_ms: number | null; saves_tokens: number | null }[];
  floor?: {
    target_ms: number;
    floor_ms: number | null;
    reachable: boolean | null;
    tokens_per_second: number | null;
    needed_tokens_per_second: number | null;
    estimated: boolean;
    completed: boolean;
  };
}

export interface RequestPair {
  earlier: number;
  later: number;
  cause?: string;
  part?: string | null;
  line?: number | null;
  before?: string;
  after?: string;
}

export interface Prefix {
  families: { pairs: RequestPair[] }[];
}

export interface Habit {
  times: number;
  sessions: number;
  evidence: { session: string; seq: number };
}

export interface CostlyHabit extends Habit {
  estimated_cost_usd: number | null;
}

export interface Period {
  sessions: number;
  cost: RunCost;
  time: Work & { estimated: boolean };
  by_model: (Spending & { model: string | null })[];
  costliest_sessions: (Spending & { session: string; title: string })[];
  slowest_calls: (SlowCall & { session: string })[];
  errors: (CostlyHabit & { error: string; command: string })[];
  reread_files: (CostlyHabit & { path: string; bytes: number })[];
  large_results: (CostlyHabit & { source: string; bytes: number })[];
  commands: (Habit & { command: string; kind: string; passes: number; median_ms: number | null })[];
}

export interface Setting {
  setting: string;
  a: (string | null)[];
  b: (string | null)[];
}

export interface Comparison {
  doubts: string[];
  runs: { a: number; b: number };
  completed: { a: number; b: number };
  varying: Setting | null;
  differences: Setting[];
  unknown_settings: string[];
  medians: Record<string, { a: number | null; b: number | null }>;
  failures: { class: string; a: string[]; b: string[]; points_at: string }[];
}

export type UsageRow = Spending & Record<string, unknown>;

export interface Usage {
  rows: UsageRow[];
  totals: Spending;
  list_prices_of: string | null;
  unpriced_models: string[];
}

export interface Turn {
  seq: number;
  time: string | null;
  request: string;
  proposal: string | null;
  explanation: string | null;
}

export interface Why {
  path: string;
  kind: string;
  lines: { total: number; by_agents: number } | null;
  sessions: (Session & { turns: Turn[] })[];
  tasks: Task[];
  decisions: Fact[];
  commits: { id: string; subject: string }[];
  tests: string[];
  complete: boolean;
}

export interface BlamedLine {
  line: number;
  text: string;
  session: string | null;
  seq: number | null;
  turn?: number;
}

export interface Blame {
  path: string;
  lines: BlamedLine[];
  turns: (Turn & { host: string })[];
}

export interface Sighting {
  session: string;
  host: string;
  time: string | null;
  command: string;
  failed_seq: number;
  near_match?: string;
}

export interface Fix extends Sighting {
  passed_seq: number;
  passed_command: string;
  diagnosis: string | null;
  commands: string[];
  files: string[];
  edits: Change[];
}

export interface Plan {
  mode: string;
  tests: string[];
  total_tests: number;
  changed: string[];
  untested: string[];
  unjudged: string[];
  reasons: { test: string | null; chain: string[]; evidence: string; message: string }[];
  warnings: { file: string; line: number | null; message: string }[];
}

export interface Rows {
  columns: string[];
  rows: unknown[][];
  cells: string[][];
  csv: string;
}

export interface Schema {
  nodes: { name: string; properties: Record<string, string> }[];
  edges: { name: string; endpoints: { from: string; to: string }[] }[];
}

export interface Status {
  workspace: string | null;
  source: string;
  hosts: string[];
  today: Spending;
  last_seven_days: Spending;
  totals: { tasks: number; ready: number; blockers: number };
}

/** By route. After "?" comes the argument that gives the route this other answer. */
export interface Answers {
  status: Status;
  "workspace/list": { workspaces: { path: string; sessions: number; current: boolean }[] };
  sessions: { sessions: Session[]; total: number };
  search: SearchPage;
  show: { session: Session; events: LogEvent[] };
  "show?numbers": { numbers: number[] };
  "show?html": { html: string };
  board: {
    items: ((Fact | Handoff) & { clipped?: string[] })[];
    totals: { listed: number };
    next_page: string | null;
  };
  "task/list": { tasks: ListedTask[] };
  "task/show": TaskDetail;
  profile: Profile;
  "profile?html": { html: string };
  "profile?since": Period;
  "profile/prefix": Prefix;
  "profile/compare": Comparison;
  usage: Usage;
  affected: Plan;
  why: Why;
  blame: Blame;
  fix: { error_line: string; matched: string | null; fixes: Fix[]; seen: Sighting[]; complete: boolean };
  query: Rows;
  "graph/schema": Schema;
}
