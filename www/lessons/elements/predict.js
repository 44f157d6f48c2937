// <postcal-predict>: a question, whose other content stays hidden until the reader has chosen an answer.

import { button, create, setText } from "../../lab/dom.js";
import { LessonElement } from "./base.js";
import { notebook } from "./notebook.js";

/** @import { PostcalLab } from "../../lab/element.js" */

export class PostcalPredict extends LessonElement {
  /** @type {Record<string, string | null>} the attributes that the author gave the lab's controls */
  #authored = {};

  /** @param {AbortSignal} signal */
  start(signal) {
    this.addEventListener("postcal-change", (event) => this.#keepSettings(event), { signal });
    if (this.shadowRoot) return;
    const names = this.#lab?.getAttribute("controls")?.match(/[\w-]+/g) ?? [];
    this.#authored = Object.fromEntries(
      names
        .filter((name) => name !== "none" && name !== "seed")
        .map((name) => [name, this.#lab?.getAttribute(name) ?? null]),
    );
    this.ask();
  }

  /** Shows the question, with the answer that the reader gave before. */
  ask() {
    const choices = [...this.querySelectorAll(":scope > postcal-choice")].map((source) => {
      const radio = create("input", { type: "radio", name: "choice", onchange: () => setText(feedback, "") });
      const [text, value] = [create("span", {}, source.textContent), source.getAttribute("value") ?? ""];
      const isRight = value === this.getAttribute("answer");
      return { source, value, radio, text, isRight, label: create("label", { className: "choice" }, radio, text) };
    });
    const feedback = create("p", { className: "message hint", role: "status", tabIndex: -1 });
    const content = create("slot", { hidden: true });

    const reveal = (/** @type {(typeof choices)[number]} */ chosen) => {
      chosen.radio.checked = true;
      for (const { radio, text, isRight, label } of choices) {
        radio.disabled = true;
        label.classList.toggle("right", isRight);
        if (radio.checked) text.append(" ", create("span", { className: "help" }, "(your prediction)"));
        if (isRight) text.append(" ", create("strong", {}, "✓ Right answer"));
      }
      const verdict = create("strong", {}, chosen.isRight ? "Well predicted. " : "Not quite. ");
      feedback.replaceChildren(verdict, chosen.source.getAttribute("feedback") ?? "");
      [go.hidden, content.hidden] = [true, false];
    };
    const answer = () => {
      const chosen = choices.find(({ radio }) => radio.checked);
      if (!chosen) return setText(feedback, "Choose an answer first. A guess is fine.");
      notebook.setAnswer(this.#key, { choice: chosen.value });
      reveal(chosen);
      feedback.focus();
    };
    const go = button("Show me", answer, { className: "primary" });

    const question = create("legend", {}, create("strong", {}, "Predict"), this.getAttribute("question"));
    const ballot = create("fieldset", {}, question, ...choices.map(({ label }) => label));
    const slip = `For the author: answer="${this.getAttribute("answer") ?? ""}" is not the value of a choice. They are ${choices.map(({ value }) => value).join(", ")}.`;
    const warning = !choices.some(({ isRight }) => isRight) && create("p", { className: "message" }, slip);
    this.render(create("div", { className: "panel stack" }, warning, ballot, go, feedback), content);

    const earlier = notebook.answer(this.#key);
    const chosen = choices.find(({ value }) => value === earlier?.choice);
    if (chosen) reveal(chosen);
    for (const [name, authored] of Object.entries(this.#authored)) {
      const value = earlier?.settings?.[name] ?? authored;
      // Empty, an attribute is the default, whatever the reader had set.
      if (value !== null || this.#lab?.saved) this.#lab?.setAttribute(name, value ?? "");
    }
  }

  get #lab() {
    return /** @type {PostcalLab | null} */ (this.querySelector("postcal-lab"));
  }

  /** It is the same in the app and on the lesson's own page. */
  get #key() {
    const heading = this.closest("postcal-lesson")?.querySelector("h1")?.textContent;
    return `${heading}: ${this.getAttribute("question")}`.replace(/\s+/g, " ");
  }

  /** @param {Event} event */
  #keepSettings({ target }) {
    const [answer, saved] = [notebook.answer(this.#key), this.#lab?.saved];
    if (!answer || !saved || target !== this.#lab) return;
    const settings = Object.fromEntries(Object.entries(saved).filter(([name]) => name in this.#authored));
    notebook.setAnswer(this.#key, { ...answer, settings });
  }
}
