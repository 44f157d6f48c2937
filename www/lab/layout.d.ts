// What a lab gives its layout, and what it asks of it.

import type { Refusal } from "../engine/request.js";
import type { Values } from "../engine/saved.js";
import type { Control, Figure, View } from "../engine/types.js";
import type { Desk } from "./analysis/desk.js";
import type { Edit } from "./analysis/roles.js";
import type { LabState } from "./state.js";

export interface Parts {
  desk: Desk;
  results: { summary: HTMLElement; notices: HTMLElement };
  refusal: HTMLElement;
  remark: HTMLElement;
  status: HTMLElement;
  toolbar: HTMLElement;
  change(values: Values): void;
  edit: Edit;
  open(files: Blob[]): void;
  refuse(error: Error): void;
}

export interface Layout {
  nodes: Node[];
  homeOf(figure: Figure): HTMLElement;
  /** What takes files, if anything does. */
  opener: HTMLElement | undefined;
  /** A refusal that speaks of no control follows this. */
  refusalHome(): HTMLElement;
  update(state: LabState): void;
  /** Whether it is asking the user for something that a result needs. */
  isWaiting?(state: LabState): boolean;
  /** Hears of each view once its figures are in place. */
  onView?(view: View | undefined): void;
  /** Brings these controls into sight. Returns the message in the page's words, or nothing if it already asks as much. */
  onRefusal?(refusal: Refusal, parameters: string[], controls: Control[]): string | undefined;
  wordNotice?(message: string): (Node | string)[];
  onLifted?(): void;
  stop?(): void;
}
