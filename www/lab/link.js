// A view as a link's fragment or as an element's attributes. Both are the same names and values.

import { Refusal, describe, kebabCase } from "../engine/request.js";

/** @import { Description } from "../engine/types.js" */

const FORMAT_VERSION = 2;

const TABLE_IN_FORMAT_1 = { "missing-outcomes": "drop", cluster: "none", overlap: "extrapolate", time: "none" };

/**
 * For each older format and study, the values that it implied by giving none.
 * @type {Record<string, Record<string, Record<string, string>>>}
 */
const IMPLIED = {
  1: {
    ate: TABLE_IN_FORMAT_1,
    cate: TABLE_IN_FORMAT_1,
  },
};

/**
 * @typedef {object} Setup
 * @property {string} study
 * @property {Record<string, string>} values
 * @property {string[] | undefined} controls those to show; all if undefined
 * @property {string[] | undefined} figures
 * @property {string} [compute] "shown" leaves out of the report what none of the figures needs
 * @property {string | undefined} theme
 */

/**
 * @param {string} fragment with or without its #
 * @returns {Record<string, string>}
 */
export function parseFragment(fragment) {
  const damaged = (/** @type {string} */ how) =>
    new Refusal(`This link is damaged: ${how}. Ask for the whole link again.`);
  const entries = new Map();
  for (const pair of fragment.replace(/^#/, "").split("&").filter(Boolean)) {
    if (!pair.includes("=")) throw damaged(`"${pair.slice(0, 40)}" has no value`);
    const [[name, value]] = new URLSearchParams(pair);
    if (/%(?![\da-f]{2})/i.test(pair) || value.includes("\ufffd")) throw damaged(`the value of "${name}" is cut short`);
    if (entries.has(name)) throw damaged(`it gives "${name}" twice`);
    entries.set(name, value);
  }
  return Object.fromEntries(entries);
}

/** @param {Record<string, string>} entries */
export const formatFragment = (entries) => `#${new URLSearchParams(entries)}`.replaceAll("%2C", ",");

/**
 * @param {string} format
 * @param {string} study
 * @param {Record<string, string>} values
 */
function migrate(format, study, values) {
  if (!IMPLIED[format]) return values;
  const { name, controls } = describe({ study, values: {} });
  const given = new Set(Object.keys(values).flatMap((key) => (values[key] ? kebabCase(key) : [])));
  const implied = Object.entries(IMPLIED[format][name] ?? {}).filter(
    ([key]) => !given.has(key) && controls.some((control) => control.name === key),
  );
  return { ...values, ...Object.fromEntries(implied) };
}

/**
 * Entries without a version were written by hand, and follow the defaults of the day.
 * @param {Record<string, string>} entries
 * @returns {Setup}
 */
export function readSetup({
  v = String(FORMAT_VERSION),
  study = "deformation",
  controls,
  figures,
  compute,
  theme,
  ...values
}) {
  if (!/^[1-9]\d*$/.test(v))
    throw new Refusal(`This link or embed is damaged: its format version "v" is "${v}", not a number.`);
  if (Number(v) > FORMAT_VERSION) {
    throw new Refusal(
      `This view was saved by a newer postcal (format ${v}; this one reads up to ${FORMAT_VERSION}). Open it with a newer copy.`,
    );
  }
  if (theme && !["light", "dark", "auto"].includes(theme))
    throw new Refusal(`"theme" must be one of light, dark, auto, not "${theme}".`);
  if (compute && !["all", "shown"].includes(compute))
    throw new Refusal(`"compute" must be one of all, shown, not "${compute}".`);
  const list = (/** @type {string | undefined} */ text) =>
    text?.split(/[\s,]+/).filter((name) => name && name !== "none");
  return { study, values: migrate(v, study, values), controls: list(controls), figures: list(figures), compute, theme };
}

/**
 * Every value is written, so that later defaults cannot change the view. Nothing of the user's file is.
 * @param {Description} description
 * @param {Pick<Setup, "controls" | "figures" | "compute" | "theme">} setup
 * @param {boolean} hasFile
 * @returns {Record<string, string>}
 */
export function writeSetup({ name, controls: declared }, { controls, figures, compute, theme }, hasFile) {
  const saved = declared.filter(
    ({ place, applies, text, isDefault }) =>
      applies && (text || !isDefault) && place !== "machine" && !(hasFile && place === "table"),
  );
  return {
    v: String(FORMAT_VERSION),
    study: name,
    ...Object.fromEntries(saved.map((control) => [control.name, control.isDefault ? control.default : control.text])),
    ...(controls && { controls: controls.join(",") || "none" }),
    ...(figures && { figures: figures.join(",") || "none" }),
    ...(compute && { compute }),
    ...(theme && { theme }),
  };
}
