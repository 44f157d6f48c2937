// Reading a chart's marks with a pointer or the arrow keys.

import { create } from "./dom.js";

/** @typedef {{ at: [number, number], lines: string[] }} Target */

const REACH_PX = 40;
/** @type {Record<string, number>} */
const KEY_STEPS = {
  ArrowRight: 1,
  ArrowDown: 1,
  ArrowLeft: -1,
  ArrowUp: -1,
  End: Infinity,
  Home: -Infinity,
};

/**
 * @param {HTMLCanvasElement} canvas
 * @param {() => Target[]} findTargets
 */
export function pointAt(canvas, findTargets) {
  const ring = create("div", { className: "ring", hidden: true });
  const tip = create("div", { className: "tip" });
  const root = create("div", { role: "status" }, ring, tip);
  /** @type {Target[] | undefined} */
  let known;
  let current = -1;
  const targets = () => (known ??= findTargets());

  /** @param {number} index -1 for none */
  function show(index) {
    if (index === current) return;
    current = index;
    const target = targets()[index];
    ring.hidden = !target;
    tip.replaceChildren(...(target?.lines ?? []).map((line) => create("div", {}, line)));
    if (!target) return;
    const [x, y] = target.at;
    ring.style.translate = `${x}px ${y}px`;
    const left = Math.max(0, Math.min(x - tip.offsetWidth / 2, canvas.clientWidth - tip.offsetWidth));
    tip.style.translate = `${left}px ${y > tip.offsetHeight + 12 ? y - tip.offsetHeight - 12 : y + 12}px`;
  }

  canvas.onpointermove = canvas.onpointerdown = ({ offsetX, offsetY }) => {
    const distances = targets().map(({ at: [x, y] }) => Math.hypot(x - offsetX, y - offsetY));
    const nearest = distances.reduce(
      (best, distance, index) => (distance < (distances[best] ?? REACH_PX) ? index : best),
      -1,
    );
    show(nearest);
  };
  canvas.onblur = () => show(-1);
  canvas.onpointerleave = ({ pointerType }) => pointerType !== "touch" && show(-1);
  canvas.onkeydown = (event) => {
    if (event.key === "Escape") show(-1);
    if (!(event.key in KEY_STEPS)) return;
    event.preventDefault();
    show(Math.max(0, Math.min(current + KEY_STEPS[event.key], targets().length - 1)));
  };
  return {
    root,
    /** For when the marks have moved. */
    forget() {
      show(-1);
      known = undefined;
    },
  };
}
