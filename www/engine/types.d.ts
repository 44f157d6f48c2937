// The shapes that pass between Rust and JavaScript.

export interface Request {
  study: string;
  values: Record<string, unknown>;
  file?: UserFile;
  withFigures?: boolean;
  /** The figures that are wanted, if not all. */
  figures?: string[];
  /** Whether the report may lack what those figures do not need. */
  onlyFigures?: boolean;
}

export interface UserFile {
  id: number;
  name?: string;
  size: number;
  /** Workers ask for PART_BYTES at a time, from the start. */
  part(from: number, to: number): Promise<Uint8Array<ArrayBuffer>>;
}

export interface Job {
  key: string;
  needs: number[];
  leads: boolean;
}

export interface Control {
  name: string;
  label: string;
  help: string;
  kind: "number" | "numbers" | "choice" | "choices" | "column" | "columns" | "text" | "texts" | "seed" | "flag";
  expectation: string;
  range: { min: number; max: number; whole: boolean; slider: Slider | null } | null;
  choices: { name: string; label: string; help: string; offered: boolean }[];
  place: "lead" | "main" | "folded" | "table" | "machine";
  topic: "reading" | "question" | "refinement" | "adjustment" | "sampling" | "supplied" | "method";
  /** The role among whose column's values this one's are chosen. */
  valuesFrom: string | null;
  applies: boolean;
  value: null | number | string | boolean | number[] | string[];
  text: string;
  default: string;
  /** What having no value means. */
  blank: string;
  isDefault: boolean;
}

export interface Slider {
  from: number;
  to: number;
  log: boolean;
}

export interface Description {
  name: string;
  title: string;
  about: string;
  data: "none" | "instance" | "table" | "tableOrExample";
  shortcuts: { label: string; help: string; values: [string, string][] }[];
  controls: Control[];
}

export interface Figure {
  id: string;
  title: string;
  caption: string;
  place: "top" | "half" | "wide";
  section: "comparability" | "effect" | "methods";
  /** A chart's text alternative; null for a table. */
  description: string | null;
  stamp: number;
  bytes: Uint8Array;
}

export interface View {
  headline: [string, string] | null;
  sentence: string;
  figures: Figure[];
  /** The id and title of each figure that comes with the replicates. */
  awaited: [string, string][];
  exports: string[];
}

export interface Summary {
  /** As JSON. */
  report: string;
  view: View | null;
}

export interface Preview {
  sheets: string[];
  sheet: string | null;
  /** Set if the text is not UTF-8, and its encoding had to be guessed. */
  guessedEncoding: string | null;
  rows: number;
  columns: ColumnPreview[];
}

export interface ColumnPreview {
  name: string;
  /** The variable label, in files that have them. */
  label: string | null;
  kind: "number" | "binary" | "category" | "date" | "identifier" | "empty" | "mixed";
  missing: number;
  levels: string[];
  examples: string[];
  problem: string | null;
}

/** A call to a worker. */
export interface Message {
  method:
    | "start"
    | "readers"
    | "open"
    | "append"
    | "hold"
    | "preview"
    | "sheets"
    | "fingerprint"
    | "plan"
    | "run"
    | "summarize"
    | "export";
  args: any[];
}

export type Reply =
  | { value: any; memoryBytes: number }
  | { progress: number }
  | Refused
  | { fault: string }
  | { lacks: "readers" | "file" };

/** A thread, as the browser and Node both offer it. */
export interface Thread {
  post(message: Message, transfer: ArrayBuffer[]): void;
  /** Whether it keeps the process alive. */
  hold(held: boolean): void;
  end(): void;
}

export interface Platform {
  cores: number;
  /** Compiles the wasm and starts it on this thread, once. */
  load(): Promise<WebAssembly.Module>;
  /** Compiles the module that reads every file but UTF-8 text, once. */
  loadReaders(): Promise<WebAssembly.Module>;
  spawn(onReply: (reply: Reply) => void, onDeath: (cause: string) => void): Thread;
}

/** A refusal as Rust throws it. */
export interface Refused {
  refusal: string;
  parameter: string | null;
  remedies: import("../postcal.js").Remedy[];
}
