// The layout of an analysis, in the analyst's order.

import { describe } from "../../engine/request.js";
import { button, create } from "../dom.js";
import { stepBar } from "./bar.js";
import { fieldGroup } from "./group.js";
import { knownContents, readContents, readingOf } from "./preview.js";
import { missingRoles, questionParts } from "./question.js";
import { DISTRIBUTION, SUBGROUPS } from "./roles.js";
import { awaitedTable, tableParts } from "./table.js";
import { inPageWords } from "./words.js";

/** @import { Control } from "../../engine/types.js" */
/** @import { Layout, Parts } from "../layout.js" */
/** @import { LabState } from "../state.js" */

/** @type {(label: string, heading: string, beside: Node | false, ...content: Node[]) => { label: string, root: HTMLElement }} */
function step(label, heading, beside, ...content) {
  const top = create("div", { className: "inline step-heading" }, create("h2", {}, heading), beside);
  return { label, root: create("section", { className: "step stack", "aria-label": heading }, top, ...content) };
}

/** @type {(state: LabState, parts: Parts) => Layout} */
export function analysisLayout(initial, parts) {
  const { desk, results, edit } = parts;
  const plain = describe({ ...initial.request, values: {} });
  const { data } = plain;
  const offered = initial.description.controls.filter(({ place }) => place !== "machine");
  const isOfAverage = data === "tableOrExample";
  const [subgroups, distribution] = [SUBGROUPS, DISTRIBUTION].map((wanted) =>
    fieldGroup(
      offered.filter(({ name }) => name === wanted),
      edit,
      {},
    ),
  );
  const isReading = (/** @type {Control} */ { topic }) => topic === "reading";
  const table = tableParts(offered.filter(isReading), isOfAverage ? data : "table", parts);
  const rest = offered.filter((control) => !isReading(control) && ![SUBGROUPS, DISTRIBUTION].includes(control.name));
  const question = questionParts(rest, plain, parts);

  const [comparability, first, effect, methods, gains] = ["", " first", "", "", ""].map((more) =>
    create("div", { className: `figures${more}` }),
  );
  const answer = [results.summary, results.notices, first, effect, methods];
  const onward = create("div", { className: "onward" }, subgroups.root, create("slot", { name: "onward" }));
  const inputs = [
    step("Table", "The table", table.title, ...table.nodes),
    step("Question", "The question", question.prompt, ...question.nodes),
  ];
  const comparing = step("Comparability", "Can these arms be compared?", false, comparability);
  const answering = isOfAverage
    ? [step("Effect", "The effect", false, ...answer), step("Who gains", "Who gains?", false, onward, gains)]
    : [step("Who gains", "Who gains?", false, ...answer, onward, gains)];
  const report = step("Report", "The report", false, parts.toolbar);
  [...inputs, report].forEach(({ root }) => root.classList.add("panel"));
  const steps = [...inputs, ...(isOfAverage ? [comparing] : []), ...answering, report];
  const bar = stepBar(steps, desk, parts.status);
  const root = create("div", { className: "analysis stack" }, bar.root, parts.remark, ...steps.map(({ root }) => root));
  question.asked.after(parts.refusal);

  let state = initial;
  /** @type {string[]} */
  let atFault = [];
  /** @type {import("../../engine/types.js").View | undefined} */
  let shown;
  let reader = new AbortController();
  /** @type {string | undefined} */
  let beingRead;

  function draw() {
    const [{ controls }, contents] = [state.description, knownContents(readingOf(state))];
    table.update(state, contents, atFault);
    [question, subgroups, distribution].forEach((part) => part.update(controls, contents, atFault));
    const isAwaiting = !!awaitedTable(desk);
    inputs[1].root.hidden = report.root.hidden = isAwaiting || !!contents?.refusal;
    [comparing, ...answering].forEach(({ root }) => (root.hidden = isAwaiting || !shown));
    comparing.root.hidden ||= comparability.childElementCount === 0;
    // A control that is set may be the cause of a refusal, so it stays within reach even with no figure to stand by.
    const isSet = (/** @type {string} */ wanted) => controls.some(({ name, text }) => name === wanted && text);
    if (isSet(SUBGROUPS) && !isAwaiting) answering[answering.length - 1].root.hidden = false;
    const plot = root.querySelector(`[data-figure=${DISTRIBUTION}] .plot`);
    if (!plot && isSet(DISTRIBUTION)) inputs[1].root.append(distribution.root);
    else if (!plot) distribution.root.remove();
    else if (plot.previousSibling !== distribution.root) plot.before(distribution.root);
    bar.update();
  }

  /** @param {string} message */
  const pieces = (message) =>
    inPageWords(message, state.description.controls, knownContents(readingOf(state))?.preview?.columns ?? []);

  /** Goes to a control, wherever it is folded. @param {Control} control */
  function reveal({ name, kind }) {
    [atFault, question.chooser.open] = [[name], question.chooser.open || kind === "columns"];
    draw();
    const input = root.querySelector(kind === "columns" ? ".chooser summary" : `#role-${name}, #control-${name}`);
    input?.scrollIntoView({ block: "center" });
    /** @type {HTMLElement | null | undefined} */ (input?.querySelector("input") ?? input)?.focus();
  }

  /** @param {LabState} now */
  const isWaiting = (now) =>
    !!awaitedTable(desk) ||
    !!knownContents(readingOf(now))?.refusal ||
    missingRoles(now.description.controls).length > 0;

  async function read() {
    const reading = readingOf(state);
    const key = JSON.stringify([reading.file?.id, reading.values]);
    if (key === beingRead) return;
    reader.abort();
    [reader, beingRead] = [new AbortController(), key];
    if (knownContents(reading)) return;
    const { signal } = reader;
    try {
      const { refusal } = await readContents(reading, { signal });
      draw();
      if (refusal) throw refusal;
    } catch (error) {
      if (!signal.aborted) parts.refuse(/** @type {Error} */ (error));
    }
  }

  question.chooser.open = !!initial.request.file;
  return {
    nodes: [root],
    opener: table.opener,
    refusalHome: () => (inputs[1].root.hidden ? table.options : question.asked),
    homeOf({ id, place, section }) {
      if (id === SUBGROUPS) return gains;
      if (section === "comparability" && isOfAverage) return comparability;
      return section === "methods" ? methods : place === "top" && isOfAverage ? first : effect;
    },
    update(now) {
      if (now.request.file !== state.request.file) question.chooser.open = !!now.request.file;
      state = now;
      read();
      draw();
      bar.say(isWaiting(now) ? undefined : shown?.headline, results.summary);
      const refusal = knownContents(readingOf(now))?.refusal;
      if (refusal) parts.refuse(refusal);
    },
    isWaiting,
    onView(view) {
      shown = view;
      draw();
      bar.say(view?.headline, results.summary);
    },
    wordNotice: (message) =>
      pieces(message).map((piece) =>
        typeof piece === "string" ? piece : button(piece.label, () => reveal(piece), { className: "link" }),
      ),
    onRefusal({ message }, parameters, controls) {
      const isPrompted = (/** @type {Control} */ { name, kind }) => kind === "columns" && parameters.includes(name);
      const { textContent: prompt } = question.prompt;
      if (prompt && controls.some(isPrompted)) return void bar.say(undefined, results.summary);
      atFault = parameters;
      draw();
      bar.say(["", "Needs your answer"], parts.refusal);
      return pieces(message)
        .map((piece) => (typeof piece === "string" ? piece : `“${piece.label}”`))
        .join("");
    },
    onLifted() {
      if (atFault.length === 0) return;
      atFault = [];
      draw();
    },
    stop() {
      reader.abort();
      beingRead = undefined;
    },
  };
}
