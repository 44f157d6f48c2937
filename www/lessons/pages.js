// The lessons, as the app's page shows them.

import { Refusal } from "../engine/request.js";
import { formatFragment } from "../lab/link.js";
import balance from "./balance.html";
import calibration from "./calibration.html";
import effects from "./effects.html";
import index from "./index.html";
import learners from "./learners.html";
import limits from "./limits.html";
import overlap from "./overlap.html";
import robust from "./robust.html";
import subgroups from "./subgroups.html";
import weighting from "./weighting.html";

const PAGES = new Map(
  Object.entries({ index, calibration, weighting, learners, limits, effects, subgroups, robust, overlap, balance }),
);

/**
 * A fresh copy of a lesson, whose links lead to the others inside the app.
 * @param {string} name
 * @param {Record<string, string>} view entries that those links keep
 */
export function openLesson(name, view) {
  const source = PAGES.get(name);
  if (!source) throw new Refusal(`There is no lesson "${name}". There are ${[...PAGES.keys()].join(", ")}.`);
  const page = new DOMParser().parseFromString(source, "text/html");
  const lesson = /** @type {HTMLElement} */ (page.querySelector("postcal-lesson"));
  if (view.theme) lesson.setAttribute("theme", view.theme);
  for (const link of lesson.querySelectorAll("a")) {
    const target = link.getAttribute("href")?.replace(".html", "") ?? "";
    if (PAGES.has(target)) link.setAttribute("href", formatFragment({ lesson: target, ...view }));
  }
  return { heading: lesson.querySelector("h1")?.textContent ?? "", lesson };
}
