// A lab: its state, the parts that show it, and the runs that a change starts.

import { checkFileSize, userFile } from "../engine/request.js";
import { controlPanel } from "./controls.js";
import { create, download, setText } from "./dom.js";
import { Results } from "./results.js";
import { Runner } from "./runner.js";
import { sourcePanel } from "./source.js";
import { LabState } from "./state.js";
import { statusBar } from "./status.js";
import { toolbar } from "./toolbar.js";

/** @import { Summary, View } from "../engine/types.js" */
/** @import { Setup } from "./link.js" */

export class Lab {
  /** @type {LabState | undefined} */
  state;
  /** @type {View | undefined} */
  view;
  root = create("div", { className: "lab stack" });
  #emit;
  #isDark = false;
  #openings = 0;
  #message = create("p", { className: "message", role: "alert" });
  #remark = create("p", { className: "message hint", role: "status" });
  #results = new Results(() => this.#isDark);
  #status = statusBar({ cancel: () => this.#runner.cancel(), resume: () => this.resume() });
  #toolbar = toolbar((kind) => this.#save(kind));
  /** @type {ReturnType<typeof controlPanel> | undefined} */
  #controls;
  /** @type {ReturnType<typeof sourcePanel> | undefined} */
  #source;
  #runner = new Runner({
    onSummary: (summary, isFinal) => this.#showSummary(summary, isFinal),
    onProgress: (progress) => this.#status.working(progress),
    onEnd: (end) => this.#showEnd(end),
    onRestart: () =>
      setText(this.#remark, "A worker stopped unexpectedly. It was replaced, and its work was done again."),
  });

  /** @param {(event: string, detail: unknown) => void} emit */
  constructor(emit) {
    this.#emit = emit;
    this.root.append(this.#message);
    this.root.ondragover = (event) =>
      this.#source && event.dataTransfer?.types.includes("Files") && event.preventDefault();
    this.root.ondrop = (event) => {
      const file = this.#source && event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      this.open(file);
    };
  }

  get isBusy() {
    return this.#runner.isBusy;
  }

  /** @param {() => Setup} read */
  configure(read) {
    this.#move(() => {
      const setup = read();
      return new LabState(setup, setup.study === this.state?.request.study ? this.state.source : undefined);
    });
  }

  /** @param {Record<string, unknown>} values */
  change(values) {
    this.#move(() => this.state?.with(values));
  }

  /** @param {Blob | undefined} file nothing returns to the built-in data */
  async open(file) {
    const opening = ++this.#openings;
    try {
      checkFileSize(file?.size ?? 0);
      // A copy, since a picked file can no longer be read once it is saved again.
      const source = file && {
        file: userFile(await file.arrayBuffer()),
        name: file instanceof File ? file.name : "Your table",
      };
      if (opening === this.#openings) this.#move(() => this.state?.withSource(source));
    } catch (error) {
      this.refuse(error);
    }
  }

  resume() {
    if (!this.state) return;
    const { request, description, source } = this.state;
    this.#runner.request(request);
    this.#controls?.update(description);
    this.#source?.update(request, description, source?.name);
  }

  stop() {
    this.#runner.stop();
    this.#source?.stop();
  }

  /** @param {boolean} isDark */
  setDark(isDark) {
    this.#isDark = isDark;
    this.root.classList.toggle("dark", isDark);
    this.#results.repaint();
  }

  /** @param {unknown} error */
  refuse(error) {
    const { message } = /** @type {Error} */ (error);
    setText(this.#message, message);
    this.#message.classList.remove("hint");
    this.#emit("postcal-error", { message });
  }

  /** @param {() => LabState | undefined} next */
  #move(next) {
    const before = this.state;
    try {
      this.state = next();
    } catch (error) {
      return this.refuse(error);
    }
    if (!this.state) return;
    const frame = (/** @type {LabState | undefined} */ state) =>
      JSON.stringify([state?.request.study, state?.setup.controls, state?.leadsWithTable]);
    if (frame(before) !== frame(this.state)) this.#build(this.state);
    if (before?.request.study !== this.state.request.study || before.source !== this.state.source) {
      this.#runner.stop();
      this.#results.clear();
      this.#toolbar.offer([]);
    }
    [this.#message, this.#remark].forEach((line) => setText(line, ""));
    this.resume();
    this.#emit("postcal-change", this.state.entries());
  }

  /** @param {LabState} state */
  #build({ description, leadsWithTable, setup: { controls: chosen } }) {
    const change = (/** @type {Record<string, unknown>} */ values) => this.change(values);
    this.#source?.stop();
    this.#controls = controlPanel(description, chosen, change);
    this.#source =
      description.data === "none" || chosen
        ? undefined
        : sourcePanel(description.data, { open: (file) => this.open(file), change });
    const parts = [
      this.#source?.root,
      this.#controls.root,
      this.#message,
      this.#remark,
      this.#results.above,
      !chosen && this.#toolbar.root,
      this.#results.below,
      this.#status.root,
    ];
    if (!leadsWithTable) parts.splice(5, 0, parts.shift());
    this.root.replaceChildren(...parts.flatMap((part) => part || []));
  }

  /**
   * @param {Summary} summary
   * @param {boolean} isFinal
   */
  #showSummary({ report: json, view }, isFinal) {
    if (!view) return;
    const [report, chosen] = [JSON.parse(json), this.state?.setup.figures];
    this.view = view;
    this.#results.show(view, report.notices, { chosen, isFinal });
    this.#toolbar.offer(view.exports);
    this.#emit("postcal-result", report);
  }

  /** @param {"done" | "cancelled" | "abandoned" | Error} end */
  #showEnd(end) {
    const hasResult = end === "done" || end === "cancelled";
    this.#results.markStale(!hasResult);
    if (!hasResult) this.#toolbar.offer([]);
    if (end === "cancelled") return this.#status.paused("Stopped. The figures show the work that was finished.");
    if (end === "abandoned") return this.#status.paused("Stopped before there was a result for these settings.");
    this.#status.hide();
    if (end instanceof Error) {
      this.refuse(end);
      this.#message.classList.toggle("hint", !!this.state?.awaitsRoles);
    } else {
      const known = this.view?.figures.map(({ id }) => id) ?? [];
      const unknown = this.state?.setup.figures?.find((id) => !known.includes(id));
      if (unknown) setText(this.#remark, `There is no figure "${unknown}" in this view. It has ${known.join(", ")}.`);
    }
  }

  /** @param {string} kind */
  async #save(kind) {
    try {
      const files = await this.#runner.shown?.export([kind], new AbortController().signal);
      files?.forEach(({ name, bytes }) => download(name, bytes));
    } catch (error) {
      this.refuse(error);
    }
  }
}
