// The layout of a simulation, and of any lab whose controls an embed has chosen: controls, then figures.

import { controlPanel } from "./controls.js";
import { create } from "./dom.js";
import { sourceBar } from "./source.js";

/** @import { Layout, Parts } from "./layout.js" */
/** @import { LabState } from "./state.js" */

/** @type {(state: LabState, parts: Parts) => Layout} */
export function simpleLayout({ description, setup: { controls: chosen } }, parts) {
  const { desk, results, refusal, remark, status, toolbar } = parts;
  const controls = controlPanel(description, chosen, parts.change);
  const source = description.data === "none" || chosen ? undefined : sourceBar(description.data, desk, parts.open);
  const [first, rest] = [create("div", { className: "figures first" }), create("div", { className: "figures" })];
  const beside = create("div", { className: "beside-controls" }, status);
  const nodes = [
    controls.root,
    beside,
    refusal,
    remark,
    create("div", { className: "stack" }, results.summary, first, results.notices),
    source && create("div", { className: "panel source stack" }, source.root),
    !chosen && toolbar,
    rest,
  ];
  return {
    nodes: nodes.flatMap((node) => node || []),
    homeOf: ({ place }) => (place === "top" ? first : rest),
    opener: source?.root,
    refusalHome: () => beside,
    update({ description: now }) {
      controls.update(now);
      source?.update();
    },
  };
}
