// What the command puts into a page. Most of it is what `--json` prints.

type Variant = Record<string, string>;
type TimeByCause = Record<string, number>;

interface RunResult {
  file: string;
  device: string;
  device_name?: string;
  model?: string;
  model_basis?: string;
  policy: string;
  outcome: string;
  explanation?: string;
  commands: number | null;
  elapsed_ns: number | null;
}

interface PackedRow {
  /** From each slice's start to the next one's. */
  steps: number[];
  lengths: number[];
  names: number[];
  /** -1 for none. */
  commands: number[];
}

interface TimelineData {
  simulated: boolean;
  length_ns: number;
  /** Each with its style. */
  names: [string, string][];
  tracks: {name: string; group: string; rows: PackedRow[]}[];
  critical: TimeByCause;
  idle: {device: number; causes: TimeByCause}[];
  texts: string[];
  /** By command, in `texts`. */
  labels: number[];
  places: number[];
}

interface RunPage {
  run: RunResult;
  description: string;
  timeline: TimelineData | null;
}

interface Trial extends RunResult {
  variant: Variant;
  ratio: number | null;
  elapsed_interval_ns?: [number, number];
  within_noise?: boolean;
}

/** A list of rankings. */
type ComparePage = Trial[][];

interface Finding {
  kind: string;
  explanation: string;
  replay: string | null;
  schedule: string[];
  shortest: boolean;
  path: {is_cycle: boolean; links: {name: string; relation: string}[]};
}

type CheckPage = {file: string; policy: string; verdict: string; method: string; states: number; findings: Finding[]}[];

interface VerifiedRow {
  file: string;
  variant: Variant;
  device: string;
  policy: string;
  model: string;
  model_basis: string;
  outcome: string;
  predicted_outcome: string;
  measured_ns: number | null;
  predicted_ns: number | null;
  error: number | null;
  ranked_alike: boolean;
  order: string;
  host_scale: number;
}

interface VerifyPage {
  tolerance: number;
  rows: VerifiedRow[];
}

interface Series {
  name: string;
  points: {x: number; y: number; title: string}[];
}
