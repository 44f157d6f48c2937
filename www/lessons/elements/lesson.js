// <postcal-lesson>: a column of text, whose labs share one seed and one theme.

import { create } from "../../lab/dom.js";
import { formatFragment } from "../../lab/link.js";
import { plainName } from "../../lab/names.js";
import { adopt, darkScheme, isDark } from "../../lab/style.js";
import { LessonElement } from "./base.js";
import { notebook } from "./notebook.js";
import prose from "./prose.css";

/** @import { PostcalPredict } from "./predict.js" */

/** @param {string} fragment */
const entriesOf = (fragment) => Object.fromEntries(new URLSearchParams(fragment.slice(1)));

export class PostcalLesson extends LessonElement {
  #seed = "";
  /** @type {Map<Element, string | null>} what each lab returns to when the name is cleared */
  #ownSeeds = new Map();

  /** @param {AbortSignal} signal */
  start(signal) {
    const page = create("div", { className: "page" }, create("slot"));
    this.render(page);
    adopt(/** @type {Document | ShadowRoot} */ (this.getRootNode()), prose);

    const theme = this.getAttribute("theme");
    const applyTheme = () => page.classList.toggle("dark", isDark(theme));
    darkScheme().addEventListener("change", applyTheme, { signal });
    applyTheme();
    if (theme) this.querySelectorAll("postcal-lab").forEach((lab) => lab.setAttribute("theme", theme));

    const recall = () => {
      const linked = notebook.isFirstVisit() ? entriesOf(location.hash).seed : undefined;
      this.seed = linked ?? notebook.name() ?? entriesOf(location.hash).seed ?? "";
    };
    for (const event of ["hashchange", "pageshow"]) addEventListener(event, recall, { signal });
    recall();
  }

  /** The reader's name; empty while each lab has its own seed. */
  get seed() {
    return this.#seed;
  }

  set seed(name) {
    if (plainName(name) === this.#seed) return;
    this.#seed = plainName(name);
    notebook.setName(this.#seed);
    for (const lab of this.querySelectorAll("postcal-lab")) {
      if (!this.#ownSeeds.has(lab)) this.#ownSeeds.set(lab, lab.getAttribute("seed"));
      lab.setAttribute("seed", this.#seed || (this.#ownSeeds.get(lab) ?? ""));
    }
    // The name goes along to the next lesson.
    for (const link of /** @type {NodeListOf<HTMLAnchorElement>} */ (this.querySelectorAll("nav a[href]"))) {
      if (link.hash && !link.hash.includes("=")) continue;
      const { seed, ...entries } = entriesOf(link.hash);
      link.hash = formatFragment(this.#seed ? { ...entries, seed: this.#seed } : entries);
    }
    this.dispatchEvent(new CustomEvent("postcal-seed", { detail: this.#seed, bubbles: true }));
  }

  /** Forgets the name and the answers of every lesson, for the next person at this computer. */
  forget() {
    this.seed = "";
    notebook.clear();
    for (const question of this.querySelectorAll("postcal-predict")) /** @type {PostcalPredict} */ (question).ask();
  }
}
