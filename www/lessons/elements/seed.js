// <postcal-seed>: the box in which a reader's name becomes the lesson's seed.

import { button, create, setText } from "../../lab/dom.js";
import { LessonElement } from "./base.js";

/** @import { PostcalLesson } from "./lesson.js" */

// It never changes, or the page would move between leaving the box and tapping a link.
const HELP =
  "Optional. A name picks random samples of your own. It stays in this browser with your answers, and is sent nowhere.";

export class PostcalSeed extends LessonElement {
  /** @param {AbortSignal} signal */
  start(signal) {
    const lesson = /** @type {PostcalLesson | null} */ (this.closest("postcal-lesson"));
    if (!lesson) return;
    const use = () => (lesson.seed = input.value);
    const input = create("input", { id: "name", type: "text", autocomplete: "name", spellcheck: false, onchange: use });
    const confirm = button("Use it", use, { className: "use", "aria-live": "polite" });
    const show = () => {
      input.value = lesson.seed ?? "";
      setText(confirm, input.value ? "✓ In use" : "Use it");
    };
    input.oninput = () => setText(confirm, "Use it");
    const restart = button(
      "Start again",
      () => {
        question.hidden = !question.hidden;
      },
      { className: "quiet" },
    );
    const erase = button("Erase", () => {
      lesson.forget();
      question.hidden = true;
      input.focus();
    });
    const question = create(
      "p",
      { className: "erase", hidden: true },
      "Erase the name, and the answers to every lesson? ",
      erase,
    );
    const label = create("label", { className: "name", htmlFor: "name" }, "Your name");
    const help = create("p", { className: "help" }, HELP, " ", restart);
    this.render(create("div", { className: "panel inline" }, label, input, confirm, help, question));
    lesson.addEventListener("postcal-seed", show, { signal });
    show();
  }
}
