// The text of --help, from the parameter declarations.

import { studyNames } from "#bindings";
import { describe } from "../engine/request.js";

const WIDTH = 100;
const INDENT = " ".repeat(6);

const DATA_HELP = {
  none: undefined,
  instance: "An official ACIC 2016 instance file.",
  table: "Your table, in place of the simulation.",
  tableOrExample: "Your table. Without it, the bundled NHEFS example is analysed.",
};

const ANALYSIS_HELP =
  "A saved analysis, whose roles and settings the other options override. Without --data, its table is looked for beside it.";

/** @type {(heading: string, text: string) => string} */
const entry = (heading, text) =>
  `  ${heading}\n${text.replace(new RegExp(`(.{1,${WIDTH - INDENT.length}})(?: |$)`, "g"), `${INDENT}$1\n`)}`;

export function overview() {
  const studies = studyNames().map((study) => entry(study, describe({ study, values: {} }).about));
  return `Usage: postcal STUDY [--name value]...\n\nPrints the report as JSON. "postcal STUDY --help" lists a study's parameters.\n\n${studies.join("")}`;
}

/** @param {string} study */
export function studyHelp(study) {
  const { name, title, data, controls } = describe({ study, values: {} });
  const parameters = controls.map((control) => {
    const initial = control.default ? ` Default: ${control.default}.` : "";
    return entry(`--${control.name}`, `${control.help} It is ${control.expectation}.${initial}`);
  });
  const dataHelp = DATA_HELP[data];
  return [
    `Usage: postcal ${name} [--name value]...\n\n${title}. Lists are comma-separated.\n\n`,
    dataHelp ? entry("--data FILE", dataHelp) : "",
    data.startsWith("table") ? entry("--analysis FILE", ANALYSIS_HELP) : "",
    ...parameters,
    entry("--out FOLDER", "Also write the exports there: the HTML report, the figures, and any rows and scripts."),
    entry(
      "--exports KINDS",
      "Which of them to write: report, figures, rows, r, python, analysis. Default: all that the study has.",
    ),
  ].join("");
}
