// What a run produced: the sentence, the notices and the figures.

import { Card } from "./card.js";
import { create, setText } from "./dom.js";

/** @import { Figure, View } from "../engine/types.js" */
/** @import { Layout } from "./layout.js" */
/** @import { Notice } from "../postcal.js" */

/** Figures out of view wait until results have stopped coming for this long. */
const STILL_MS = 150;
/** Canvases are rasterised when the frame ends, so those painted within one frame would add up to a long pause. */
const FRAME_MS = 16;
/** A result that comes sooner than this replaces the last without a flicker. */
const DIM_MS = 200;

/** @type {(card: Card, isAllowed: boolean) => void} */
const allowSaving = (card, isAllowed) => void card.root.querySelector(".actions")?.toggleAttribute("inert", !isAllowed);

export class Results {
  /** @type {Map<string, Card>} */
  #cards = new Map();
  /** @type {Set<Card>} */
  #unpainted = new Set();
  #shownAt = 0;
  #isDark;
  #value = create("strong");
  #detail = create("span");
  #headline = create("p", { className: "headline", hidden: true }, this.#value, " ", this.#detail);
  #sentence = create("p", { className: "sentence" });
  #lab;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #dimming;
  summary = create("div", { role: "status" }, this.#headline, this.#sentence);
  notices = create("ul", { className: "notices", "aria-label": "Notices", hidden: true });
  /** Whether what is on show is the result of the present settings. */
  isCurrent = false;

  /**
   * @param {HTMLElement} lab
   * @param {() => boolean} isDark
   */
  constructor(lab, isDark) {
    this.#lab = lab;
    this.#isDark = isDark;
    this.summary.part.add("summary");
  }

  /**
   * The first figures are painted before this returns, and the others soon after.
   * @param {View} view
   * @param {Notice[]} notices
   * @param {{ chosen: string[] | undefined, isFinal: boolean, layout: Layout }} options
   */
  show(view, notices, { chosen, isFinal, layout }) {
    this.#say(
      view,
      notices.map(({ message }) => layout.wordNotice?.(message) ?? [message]),
    );
    this.#shownAt = performance.now();
    const wanted = view.figures.filter(({ id }) => chosen?.includes(id) ?? true);
    // Until the final view, earlier figures keep their places, dimmed.
    if (isFinal) this.#removeAllBut(wanted);
    const cards = this.#arrange(wanted, layout);
    this.#markCurrent(cards);
    layout.onView?.(view);
    const isTop = (/** @type {Card} */ _, /** @type {number} */ at) => wanted[at].place === "top";
    cards.filter(isTop).forEach((card) => card.paint());
    this.#paintSoon(cards.filter((card, at) => !isTop(card, at)));
  }

  /**
   * From now on nothing of it can be saved.
   * @param {"pending" | "left"} how whether the result of the present settings is on its way
   */
  markStale(how) {
    this.isCurrent = false;
    this.#cards.forEach((card) => allowSaving(card, false));
    this.#lab.classList.toggle("left", how === "left");
    if (how === "left") this.#lab.classList.add("stale");
    else this.#dimming ??= setTimeout(() => this.#lab.classList.add("stale"), DIM_MS);
  }

  clear() {
    this.#say({ headline: null, sentence: "" }, []);
    this.#removeAllBut([]);
    this.isCurrent = false;
  }

  repaint() {
    this.#cards.forEach((card) => card.paint());
  }

  /**
   * @param {Pick<View, "headline" | "sentence">} view
   * @param {(Node | string)[][]} notices
   */
  #say({ headline, sentence }, notices) {
    this.#headline.hidden = !headline;
    setText(this.#value, headline?.[0] ?? "");
    setText(this.#detail, headline?.[1] ?? "");
    setText(this.#sentence, sentence);
    this.notices.hidden = notices.length === 0;
    const items = notices.map((pieces) => create("li", {}, ...pieces));
    // Those that stay the same keep the focus.
    if (items.map((item) => item.textContent).join("") !== this.notices.textContent)
      this.notices.replaceChildren(...items);
  }

  /** @param {Card[]} current */
  #markCurrent(current) {
    this.isCurrent = true;
    clearTimeout(this.#dimming);
    this.#dimming = undefined;
    this.#lab.classList.remove("stale", "left");
    for (const card of this.#cards.values()) {
      card.root.classList.toggle("stale", !current.includes(card));
      allowSaving(card, current.includes(card));
    }
  }

  /**
   * @param {Figure[]} figures
   * @param {Layout} layout
   */
  #arrange(figures, layout) {
    /** @type {Map<HTMLElement, Card>} */
    const lastIn = new Map();
    return figures.map((figure) => {
      const home = layout.homeOf(figure);
      const card = this.#cards.get(figure.id) ?? new Card(figure, this.#isDark, (each) => this.#paintSoon([each]));
      const previous = lastIn.get(home)?.root;
      if (card.root.parentNode !== home)
        home.insertBefore(card.root, previous ? previous.nextSibling : home.firstChild);
      card.set(figure);
      this.#cards.set(figure.id, card);
      lastIn.set(home, card);
      return card;
    });
  }

  /** @param {Figure[]} figures */
  #removeAllBut(figures) {
    for (const [id, card] of this.#cards) {
      if (figures.some((figure) => figure.id === id)) continue;
      card.remove();
      this.#cards.delete(id);
      this.#unpainted.delete(card);
    }
  }

  /**
   * One card in each frame, so that the controls are never kept waiting.
   * @param {Card[]} cards
   */
  #paintSoon(cards) {
    const isIdle = this.#unpainted.size === 0;
    cards.forEach((card) => this.#unpainted.add(card));
    const paintNext = () => {
      const isStill = performance.now() - this.#shownAt > STILL_MS;
      const card = [...this.#unpainted].find((card) => isStill || card.isInView());
      if (card) this.#unpainted.delete(card);
      card?.paint();
      if (this.#unpainted.size > 0) setTimeout(paintNext, card ? FRAME_MS : STILL_MS / 3);
    };
    if (isIdle && cards.length > 0) setTimeout(paintNext, FRAME_MS);
  }
}
