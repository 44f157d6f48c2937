// <postcal-value>: one number of a lab's report, kept up to date in the text.

import { setText } from "../../lab/dom.js";
import { LessonElement } from "./base.js";

/** @import { PostcalLab } from "../../lab/element.js" */

/** @param {unknown} value */
const parts = (value) => (typeof value === "object" ? `; choose from ${Object.keys(value ?? {}).join(", ")}` : "");

export class PostcalValue extends LessonElement {
  /** @param {AbortSignal} signal */
  start(signal) {
    const root = /** @type {Document | ShadowRoot} */ (this.getRootNode());
    /** @type {(name: string, hear: (lab: PostcalLab, detail: unknown) => void) => void} */
    const follow = (name, hear) => {
      const listener = (/** @type {Event} */ event) => {
        const lab = /** @type {PostcalLab} */ (event.target);
        if (lab === this.#lab(root)) hear(lab, /** @type {CustomEvent} */ (event).detail);
      };
      root.addEventListener(name, listener, { signal });
    };
    follow("postcal-change", () => this.#markStale(true));
    follow("postcal-result", (lab, report) => this.#show(report, lab.busy));
    this.textContent ||= "…";
    if (!this.#lab(root))
      this.#tellAuthor(`there is no lab ${this.hasAttribute("for") ? "with that id" : "before this"}`);
  }

  /**
   * @param {any} report
   * @param {boolean} isBusy
   */
  #show(report, isBusy) {
    this.#markStale(false);
    let value = report;
    for (const key of (this.getAttribute("of") ?? "").split(".")) {
      // A list may be shorter in this sample, and a part may have no value, but a name is there or is wrong.
      const isWrong = value && value[key] === undefined && !(Array.isArray(value) && /^\d+$/.test(key));
      if (isWrong) return this.#tellAuthor(`there is no "${key}"${parts(value)}`);
      value = value?.[key];
    }
    if (value && typeof value === "object") return this.#tellAuthor(`this is not one value${parts(value)}`);
    setText(this, typeof value === "number" ? this.#format(value) : (value ?? (isBusy ? "…" : "not available")));
  }

  /** @param {string} slip */
  #tellAuthor(slip) {
    setText(this, `[For the author: in of="${this.getAttribute("of") ?? ""}", ${slip}.]`);
    this.style.whiteSpace = "normal";
  }

  /** @param {boolean} isStale whether the number belongs to other settings than the lab now has */
  #markStale(isStale) {
    this.setAttribute("aria-busy", String(isStale));
    // It waits a moment, so that a slider does not make it flicker.
    Object.assign(this.style, { opacity: isStale ? "0.35" : "", transition: isStale ? "opacity 0s 0.1s" : "" });
  }

  /**
   * The lab that `for` names, or else the last one before this.
   * @param {Document | ShadowRoot} root
   */
  #lab(root) {
    const id = this.getAttribute("for");
    if (id) return root.getElementById(id);
    const isBefore = (/** @type {Element} */ lab) =>
      this.compareDocumentPosition(lab) & this.DOCUMENT_POSITION_PRECEDING;
    return [...root.querySelectorAll("postcal-lab")].findLast(isBefore);
  }

  /** @param {number} value */
  #format(value) {
    const [decimals, noun] = [this.getAttribute("decimals"), this.getAttribute("noun")];
    const text = value.toLocaleString("en", {
      style: this.hasAttribute("percent") ? "percent" : "decimal",
      ...(decimals && { minimumFractionDigits: Number(decimals), maximumFractionDigits: Number(decimals) }),
    });
    // A value that rounds to zero has no sign.
    const signed = text.replace("-", /[1-9]/.test(text) ? "−" : "");
    return noun ? `${signed} ${noun}${text === "1" ? "" : "s"}` : signed;
  }
}
