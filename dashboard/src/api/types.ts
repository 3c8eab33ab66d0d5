// The service's answers, as docs/api.md gives them.

export const STATUSES = ["running", "queued", "completed", "stopped", "failed"] as const;
export type Status = (typeof STATUSES)[number];
export type Action = "stop" | "checkpoint" | "set" | "resume";
export type Column = (number | null)[];

export interface Service {
  version: string;
  user: string;
  host: string;
  data: string;
  launchers: string[];
  cores: number;
  busy_cores: number;
  max_body_bytes: number;
}

/** Something wrong with a request. `line` is 0 where it is not in the case's text. */
export interface Problem {
  line: number;
  column: number;
  key: string;
  message: string;
}

export interface RunRow {
  id: string;
  name: string;
  folder: string;
  status: Status;
  reason: string | null;
  message: string;
  created: number | null;
  updated: number | null;
  launcher: string | null;
  job_id: string | null;
  ranks: number | null;
  steps: number | null;
  time: number | null;
  elements: number | null;
  dofs: number | null;
  seconds: number | null;
  progress: number | null;
  seconds_left: number | null;
  actions: Action[];
}

export interface SolveTotals {
  count: number;
  iterations: number;
  seconds?: number;
  setup_seconds?: number;
  /** The latest solve's relative residuals, from the first guess on. */
  history?: Column;
  /** Iterations between its entries, where it is thinned. */
  history_stride?: number;
}

export interface Summary {
  results?: Record<string, Record<string, unknown>>;
  solves?: Record<string, SolveTotals>;
  peak_rss_bytes?: number;
  launch?: string;
  threads?: number;
  seconds?: { stepping?: number };
  recoveries?: number;
  state_hash?: string | null;
  versions?: Record<string, string | number>;
}

export interface Run extends RunRow {
  summary: Summary;
  /** The ids of the runs around it in its sweep, its own included. Empty if it is in none. */
  sweep: string[];
}

export function isLive(run: RunRow): boolean {
  return run.status === "running" || run.status === "queued";
}

/** Whether an engine has worked in the run's folder. */
export function hasBegun(run: RunRow): boolean {
  return run.updated !== null;
}

export interface RunList {
  runs: RunRow[];
  total: number;
  counts: Record<Status, number>;
}

export interface Process {
  rank: number;
  team: number;
  role: string;
  host: string;
  pid: number;
}

export interface TimerNode {
  name: string;
  calls: number;
  min: number;
  mean: number;
  max: number;
  /** An older weald has neither. */
  deviation?: number;
  waiting?: number;
  children: TimerNode[];
}

/** Any line of events.jsonl. A file may come from another version, so little is taken as given. */
export interface RunEvent {
  seq: number;
  type: string;
  timestamp?: number;
  step?: number;
  steps?: number;
  time?: number;
  dt?: number;
  cfl?: number;
  seconds?: number;
  elements?: number;
  solves?: Record<
    string,
    { iterations?: number; peak_iterations?: number; residual?: number; seconds?: number }
  >;
  end_step?: number | null;
  end_time?: number | null;
  processes?: Process[];
  tree?: TimerNode[];
  refined?: number;
  coarsened?: number;
  imbalance_before?: number;
  imbalance_after?: number;
  elements_per_rank?: number[];
  level?: string;
  bytes?: number;
  /** Of a checkpoint that is gone once its launch has ended. */
  volatile?: boolean;
  /** Seconds until the next checkpoint of this level, where the engine chooses. */
  interval?: number;
  kind?: string;
  ranks?: number[];
  /** Null where teams differ, and nothing tells which is wrong. */
  team?: number | null;
  method?: string;
  name?: string;
  key?: string;
  value?: unknown;
  status?: string;
  reason?: string;
  message?: string;
}

export interface Mark extends RunEvent {
  step: number;
}

export interface SolveColumns {
  iterations: Column;
  residual: Column;
  seconds: Column;
}

export interface Steps {
  step: number[];
  time: Column;
  dt: Column;
  cfl: Column;
  seconds: Column;
  elements: Column;
  solves: Record<string, SolveColumns>;
}

export interface History {
  seq: number;
  count: number;
  stride: number;
  end_step: number | null;
  end_time: number | null;
  steps: Steps;
  phases: { step: number[]; seconds: Record<string, Column> };
  marks: Mark[];
  marks_left_out: number;
  timers: RunEvent | null;
  processes: Process[];
}

export interface Series {
  name: string;
  count: number;
  step: number[];
  time: number[];
  columns: Record<string, Column>;
  profile: Record<string, Column> | null;
}

export interface RunFile {
  path: string;
  bytes: number;
  modified: number;
}

/** A page of what lies directly in a folder. */
export interface Level {
  folders: { path: string }[];
  files: RunFile[];
  total: number;
}

export interface LogStretch {
  text: string;
  offset: number;
  next: number;
  size: number;
}

export interface Example {
  name: string;
  summary: string;
  case: string;
  files: Record<string, string>;
}

export interface Submission {
  case: string;
  files: Record<string, string>;
  name?: string;
  ranks?: number;
  launcher?: string;
  time?: string;
  account?: string;
  partition?: string;
}

export interface Check {
  errors: Problem[];
  warnings?: string[];
  elements: number | null;
  dofs: number | null;
  memory_bytes: number | null;
  boundaries?: Record<string, unknown>;
}

export interface StoredFile {
  dimension: number;
  low: number[];
  high: number[];
  fields: Record<
    string,
    { components: string[]; codec: string; ratio: number; error: number | null }
  >;
}

export interface StoredOutput {
  name: string;
  steps: number[];
  times: (number | null)[];
  /** Null if it cannot be read, and then `error` says why. */
  newest: StoredFile | null;
  error?: string;
}

export interface Kernels {
  kernels: {
    name: string;
    seconds: number;
    flops: number;
    bytes: number;
    bound: string;
    share: number;
  }[];
  machine: { processor: string; flops: number; bandwidth: number };
  energy: { joules: number; source: string } | null;
}
