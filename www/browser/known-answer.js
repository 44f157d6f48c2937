// A small study whose report the build records. Early iOS computes SIMD wrongly, and gives another.

import { Engine } from "#bindings";
import { encode } from "../engine/request.js";

/** Needs the wasm started on this thread. */
export function knownAnswer() {
  const engine = new Engine(0, () => {});
  const { report } = engine.summarize(encode({ study: "deformation", values: { n: 203, gammas: 2 } }), []);
  engine.free();
  return JSON.stringify(JSON.parse(report).sample.calibrated);
}
