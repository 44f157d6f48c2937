/** A type of the host's where its declarations are loaded, so that these need neither the DOM's nor Node's. */
type Host<Name extends string, Otherwise> =
  typeof globalThis extends Record<Name, { prototype: infer Type }> ? Type : Otherwise;
type HostBlob = Host<"Blob", never>;
type HostElement = Host<"HTMLElement", {}>;
type HostEvent<Detail> = Omit<Host<"CustomEvent", {}>, "detail"> & { readonly detail: Detail };

/** Parameters in camel case; `postcal STUDY --help` lists them. A list may be an array or comma-separated text. */
export interface Parameters {
  /** A table's file: its bytes, a Blob, or its text. */
  data?: ArrayBuffer | ArrayBufferView | HostBlob | string;
  /** What the report calls the file. By default, the name of a `File`. */
  fileName?: string;
  /** A saved analysis: its bytes, a Blob, or its text. The other parameters override its own. */
  analysis?: ArrayBuffer | ArrayBufferView | HostBlob | string;
  seed?: number | string;
  workers?: number;
  [name: string]: unknown;
}

export interface Progress {
  stage: "reading" | "fitting" | "replicating";
  done: number;
  total: number;
}

export interface RunOptions {
  signal?: Host<"AbortSignal", never>;
  /** If it throws, the run stops and rejects with that error. */
  onProgress?: (progress: Progress) => void;
}

export type ExportKind = "report" | "figures" | "rows" | "r" | "python" | "analysis";

export interface ExportOptions extends RunOptions {
  /** By default, every kind that the study has. */
  kinds?: ExportKind[];
}

export interface ExportedFile {
  name: string;
  bytes: ReturnType<Uint8Array["slice"]>;
}

export interface Notice {
  code: string;
  message: string;
}

/** Null where the number does not exist. A notice says why. */
export type Maybe = number | null;
export type Interval = [low: Maybe, high: Maybe];

export interface Report {
  study: keyof Reports;
  /** The parameters that give this report again. */
  settings: Parameters;
  notices: Notice[];
}

export interface Effect {
  estimate: Maybe;
  se: Maybe;
  ci: Interval;
}

export interface Assessment extends Effect {
  means: { control: Maybe; treated: Maybe };
  ici: number;
  brier: number;
  logLoss: Maybe;
  auc: number;
  maxSmd: Maybe;
  maxWeight: Maybe;
  effectiveSize: { control: Maybe; treated: Maybe };
}

export type Ratio = { estimate: number; ci: Interval } | null;

/** An arm against the reference. */
export interface Contrast extends Effect {
  /** For a 0/1 outcome. */
  riskRatio?: Ratio;
  oddsRatio?: Ratio;
  /** With `time`. */
  restrictedMean?: Effect;
  hazardRatio?: Ratio;
}

export interface Analysed extends Assessment, Contrast {
  arms: { arm: string; mean: Maybe; se: Maybe; ci: Interval }[];
  contrasts: (Contrast & { arm: string })[];
  eValue: { estimate: number; interval: Maybe } | null;
  /** With `time`. */
  curves?: { arm: string; points: { time: number; survival: Maybe; ci: Interval; atRisk: number }[] }[];
}

export interface Rows {
  read: number;
  /** Those that the estimate is for. */
  used: number;
  treated: number;
  /** Those used that have no outcome. */
  lost: number;
  excluded: { reason: string; rows: number }[];
  /** The kinds of row that were left out because `arm` never occurs among them. */
  restricted: { conditions: string; rows: number; arm: string; columns: string[] }[];
  sampling?: { cluster?: string; units: number; strata: number };
}

export interface ByGroup {
  column: string;
  groups: (Effect & { level: string; n: number; contrasts: (Effect & { arm: string })[]; maxSmd: Maybe })[];
  /** Of the test that the groups' effects are equal. */
  statistic: Maybe;
  pValue: Maybe;
}

/** A number, or one level of a category. `means` and `sds` have an entry for each arm. */
export interface TableOneLine extends Record<
  "before" | "after",
  { means: Maybe[]; sds: Maybe[]; smd: Maybe; varianceRatio: Maybe }
> {
  variable: string;
  label: string;
  level: string | null;
  missing: number;
}

export type Verdict = "helped" | "no-difference" | "hurt";

export interface Change {
  raw: Maybe;
  calibrated: Maybe;
  noise: Maybe;
  verdict: Verdict;
}

export interface AteReport extends Report {
  rows: Rows;
  crude: number;
  horizon?: number;
  /** Null with no calibrator. */
  verdict: Verdict | "unchecked" | null;
  evidence: {
    heldOutBrier: Change;
    heldOutIci: [raw: number, calibrated: number];
    maxSmd: Change;
    effectiveSize: Change;
  };
  raw: Analysed;
  calibrated: Analysed;
  by?: ByGroup;
  /** With `aipw` and two arms. */
  bounds?: { outcomeVariance: number; weightVariance: number; robustness: number; robustnessOfInterval: number };
  tableOne: TableOneLine[];
  resamples: number;
}

export interface Means {
  meanAbsError: Maybe;
  meanAbsErrorSe: Maybe;
  bias: Maybe;
  ici: Maybe;
  brier: Maybe;
  maxSmd: Maybe;
}

export interface SimulationReport<Label> extends Report {
  sample: { trueEffect: number; true: Assessment | null; raw: Assessment; calibrated: Assessment };
  replicates: number;
  failed: number;
  groups: (Label & {
    raw: Means;
    calibrated: Means;
    slope: { mean: Maybe; median: Maybe; quartiles: Interval; bothFell: Maybe };
    failed: number;
  })[];
}

export interface Subgroup extends Effect {
  from: number;
  to: number;
  n: number;
  estimate: number;
  description?: string;
  traits?: { variable: string; level: string | null; mean: number; meanOfOthers: number; smd: number }[];
}

export interface CateReport extends Report {
  blp: { intercept: number; slope: Maybe; slopeSe: Maybe; slopeCi: Interval | null; pValue: Maybe };
  isotonic: { steps: { from: number; to: number; value: number; n: number }[] };
  subgroups: Subgroup[];
  average: Subgroup;
  targeting: { autoc: Effect; qini: Effect; curve: { share: number; toc: Effect; qini: Effect }[] };
  /** On a table. */
  rows?: Rows;
  horizon?: number;
  by?: ByGroup;
  /** When simulated. */
  mse?: { raw: Maybe; blp: Maybe; isotonic: Maybe; smooth: Maybe };
}

export interface Reports {
  deformation: SimulationReport<{ gamma: number }>;
  learners: SimulationReport<{ learner: string }>;
  cate: CateReport;
  ate: AteReport;
}

/** Input that postcal will not analyse. The message says why, and what to do. */
export class Refusal extends Error {
  /** The parameter at fault, if there is one, as the command line spells it. */
  parameter: string | undefined;
  remedies: Remedy[];
}

/** A change that answers a refusal: a parameter is set, or a list gains or loses an entry. */
export interface Remedy {
  label: string;
  parameter: string;
  change: "set" | "add" | "remove";
  value: string;
}

export function run<Study extends keyof Reports>(
  study: Study,
  parameters?: Parameters,
  options?: RunOptions,
): Promise<Reports[Study]>;

export function runAndExport<Study extends keyof Reports>(
  study: Study,
  parameters?: Parameters,
  options?: ExportOptions,
): Promise<{ report: Reports[Study]; files: ExportedFile[] }>;

export interface PostcalLabElement extends HostElement {
  /** The attributes that would show this view again. */
  readonly saved: Record<string, string> | undefined;
  /** Whether more results are on their way for the current settings. */
  readonly busy: boolean;
  /** What can be named in the attributes `controls` and `figures`. */
  readonly parts: Record<"controls" | "figures", { name: string; label: string; isMain: boolean }[]>;
  /** Starts now, without waiting to come into view. */
  start(): Promise<void>;
  /** Opens a table or a saved analysis, as if it had been dropped on the lab. */
  open(file: HostBlob): Promise<void>;
}

export interface PostcalLessonElement extends HostElement {
  /** The reader's name, which seeds every lab inside; empty while each has its own seed. */
  seed: string;
}

declare global {
  interface HTMLElementTagNameMap {
    "postcal-lab": PostcalLabElement;
    "postcal-lesson": PostcalLessonElement;
  }
  interface GlobalEventHandlersEventMap {
    "postcal-result": HostEvent<Reports[keyof Reports]>;
    "postcal-change": HostEvent<Record<string, string>>;
    "postcal-seed": HostEvent<string>;
    "postcal-error": HostEvent<{ message: string }>;
  }
}

export {};
