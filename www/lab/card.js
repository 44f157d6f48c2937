// One figure with its title, caption, table and downloads.

import * as wasm from "#bindings";
import { copyButton } from "./clipboard.js";
import { button, create, download, scroller, setText } from "./dom.js";
import { pointAt } from "./pointer.js";

/** @import { Figure } from "../engine/types.js" */

const MOST_TABLE_ROWS = 300;
const PNG_WIDTH = 720;
const PNG_DENSITY = 3;

export class Card {
  #figure;
  #isDark;
  #width = 0;
  #zoom = 1;
  /** Whether the styles have it save height. */
  #isLow = false;
  /** What is on the canvas and in the table, so that neither is redone for nothing. */
  #painted = "";
  #tabled = NaN;
  #title = create("h2");
  #caption = create("p", { className: "help" });
  #canvas = create("canvas", { tabIndex: 0, role: "img", "aria-keyshortcuts": "ArrowLeft ArrowRight" });
  #table = scroller("Values");
  #pointer = pointAt(this.#canvas, () => wasm.targets(this.#figure.bytes, this.#width, this.#isLow));
  #plot = create("div", { className: "plot" }, this.#canvas, this.#pointer.root);
  #resizes;

  /**
   * @param {Figure} figure
   * @param {() => boolean} isDark
   * @param {(card: Card) => void} onResize which is to paint it
   */
  constructor(figure, isDark, onResize) {
    this.#figure = figure;
    this.#isDark = isDark;
    const isChart = figure.description !== null;
    const toggle = button("Table", () => {
      this.#table.hidden = !this.#table.hidden;
      toggle.setAttribute("aria-expanded", String(!this.#table.hidden));
      this.paint();
    });
    toggle.setAttribute("aria-expanded", "false");
    const save = (/** @type {string} */ kind, /** @type {() => Promise<BlobPart> | BlobPart} */ content) =>
      button(kind, async () => download(`${figure.id}.${kind.toLowerCase()}`, await content()), {
        "aria-label": `Save as ${kind}`,
      });
    const unfold = button(
      "More",
      () => {
        unfold.setAttribute("aria-expanded", String(this.root.classList.toggle("open")));
      },
      { className: "unfold", "aria-expanded": "false", "aria-label": "More about this figure" },
    );
    const actions = [
      isChart && toggle,
      copyButton(() => [this.#figure.title, wasm.table(this.#figure.bytes)]),
      isChart && save("PNG", () => this.#png()),
      isChart && save("SVG", () => wasm.svg(this.#figure.bytes, isDark()) ?? ""),
      save("CSV", () => /** @type {Uint8Array<ArrayBuffer>} */ (wasm.csv(this.#figure.bytes))),
    ];
    this.#table.hidden = isChart;
    this.#table.classList.toggle("long", isChart);
    this.#plot.hidden = !isChart;
    this.#title.id = `title-${figure.id}`;
    this.root = create(
      "figure",
      { className: `panel ${figure.place}`, "data-figure": figure.id, "aria-labelledby": this.#title.id },
      create("div", { className: "heading" }, this.#title, unfold, create("div", { className: "actions" }, ...actions)),
      this.#plot,
      this.#table,
      this.#caption,
    );
    this.#resizes = new ResizeObserver(() => this.#measure() && onResize(this));
    this.#resizes.observe(this.#plot);
  }

  /** @param {Figure} figure */
  set(figure) {
    this.#figure = figure;
    setText(this.#title, figure.title);
    setText(this.#caption, figure.caption);
    this.#canvas.setAttribute("aria-label", figure.description ?? "");
    this.#table.setAttribute("aria-label", `${figure.title}: values`);
  }

  paint() {
    const { stamp, bytes } = this.#figure;
    if (!this.#table.hidden && this.#tabled !== stamp) this.#fillTable();
    if (this.#plot.hidden || !(this.#width || this.#measure())) return;
    const density = Math.min(devicePixelRatio * this.#zoom, 4);
    const wanted = [stamp, this.#width, density, this.#isDark()].join();
    if (wanted === this.#painted) return;
    this.#painted = wanted;
    wasm.paint(bytes, this.#canvas, this.#width, density, this.#isDark(), false, this.#isLow);
    this.#pointer.forget();
  }

  isInView() {
    const { top, bottom } = this.root.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  }

  remove() {
    this.#resizes.disconnect();
    this.root.remove();
  }

  #measure() {
    this.#width = this.#plot.clientWidth;
    this.#isLow = !!getComputedStyle(this.root).getPropertyValue("--low");
    // Slide decks enlarge their content with a transform.
    this.#zoom = Math.max(1, Math.round((4 * this.#plot.getBoundingClientRect().width) / this.#width) / 4) || 1;
    return this.#width;
  }

  #fillTable() {
    this.#tabled = this.#figure.stamp;
    /** @type {{ header: string[], rows: string[][] }} */
    const { header, rows } = wasm.table(this.#figure.bytes);
    const row = (/** @type {string[]} */ [first, ...rest]) =>
      create("tr", {}, create("th", { scope: "row" }, first), ...rest.map((text) => create("td", {}, text)));
    const head = create("thead", {}, create("tr", {}, ...header.map((text) => create("th", { scope: "col" }, text))));
    const more =
      rows.length > MOST_TABLE_ROWS &&
      create("caption", {}, `The first ${MOST_TABLE_ROWS} of ${rows.length} rows. The CSV has them all.`);
    this.#table.replaceChildren(
      create("table", {}, more, head, create("tbody", {}, ...rows.slice(0, MOST_TABLE_ROWS).map(row))),
    );
  }

  /** @returns {Promise<Blob>} */
  #png() {
    const canvas = create("canvas");
    wasm.paint(this.#figure.bytes, canvas, PNG_WIDTH, PNG_DENSITY, this.#isDark(), true, false);
    return new Promise((resolve) => canvas.toBlob((blob) => blob && resolve(blob)));
  }
}
