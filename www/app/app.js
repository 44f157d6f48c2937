// The app's own page: navigation, and the state in the fragment.

import { studyNames } from "#bindings";
import "../browser/index.js";
import { pool } from "../browser/platform.js";
import { BROWSER_NEEDED, hasFeatures } from "../browser/requirements.js";
import { describe } from "../engine/request.js";
import basics from "../lab/basics.css";
import { create, setText } from "../lab/dom.js";
import { parseFragment, readSetup } from "../lab/link.js";
import { darkScheme, isDark } from "../lab/style.js";
import { openLesson } from "../lessons/pages.js";
import { dropPendingAddress, writeAddress } from "./address.js";
import styles from "./app.css";
import { labAt, listenForLabs } from "./labs.js";

const LOST =
  "Your table is not kept when the page is closed or reloaded. Choose its file again, with its saved analysis if it has one.";
const LESSONS = "#lesson=index";

const nav = create("nav", { "aria-label": "Labs and lessons" });
const title = create("h1");
const about = create("p", { className: "about" });
const problem = create("p", { className: "message", role: "alert" });
const stage = create("div", { className: "stage", tabIndex: -1 });
const header = create("header", {}, create("a", { className: "brand", href: "#" }, "postcal"), nav);
const introduction = create("div", { className: "introduction" }, title, about);
const credit =
  "After Gutman, Karavani and Shimoni (2024). The NHEFS and ACIC 2016 data come from causallib, under the Community Data License Agreement.";
const footer = create(
  "footer",
  { className: "help" },
  `Everything runs in this page, and no data leaves it. ${credit}`,
);

/**
 * @param {string} current the fragment of the link to mark
 * @param {string} heading
 * @param {string} text
 * @param {Node} content
 */
function present(current, heading, text, content) {
  for (const link of nav.querySelectorAll("a"))
    link.setAttribute("aria-current", link.hash === current ? "page" : "false");
  document.title = `${heading} · postcal`;
  setText(title, heading);
  setText(about, text);
  // A lesson has a heading of its own.
  introduction.hidden = current === LESSONS;
  if (stage.firstChild !== content) stage.replaceChildren(content);
}

/** @param {Record<string, string>} entries */
function showLab(entries) {
  const { study, values } = readSetup(entries);
  const description = describe({ study, values });
  const { lab, isLost } = labAt(description, entries);
  present(`#study=${description.name}`, description.title, description.about, lab);
  lab.toggleAttribute("data-simulated", description.data !== "tableOrExample");
  if (isLost) setText(problem, LOST);
  // So that it is never seen with results that the shared table has left behind.
  if (lab.saved) lab.start();
}

/**
 * @param {string} name
 * @param {Record<string, string>} entries the lesson itself reads its seed from the address
 */
function showLesson(name, entries) {
  const view = Object.fromEntries(Object.entries(entries).filter(([key]) => key === "embed" || key === "theme"));
  const { heading, lesson } = openLesson(name, view);
  lesson.addEventListener("postcal-seed", ({ detail: seed }) =>
    writeAddress({ lesson: name, ...view, ...(seed && { seed }) }),
  );
  const isTurn = !!stage.firstChild;
  present(LESSONS, heading, "", lesson);
  if (!isTurn) return;
  // As on a new page, reading starts again from the top.
  stage.focus({ preventScroll: true });
  scrollTo(0, 0);
  if (self === top) return;
  // A frame as tall as its content cannot scroll, so its host must.
  document.body.scrollIntoView();
  parent.postMessage({ subject: "lti.scrollToTop" }, "*");
}

function route() {
  dropPendingAddress();
  setText(problem, "");
  try {
    const { embed, ...entries } = parseFragment(document.documentElement.dataset.view ?? location.hash);
    document.body.classList.toggle("embedded", embed !== undefined);
    applyScheme(entries.theme);
    if (entries.lesson) showLesson(entries.lesson, { ...entries, ...(embed !== undefined && { embed }) });
    // No script hears the report of a frame.
    else showLab(embed === undefined ? entries : { compute: "shown", ...entries });
  } catch (error) {
    setText(problem, /** @type {Error} */ (error).message);
    if (!stage.firstChild) showLab({});
  }
}

/** @param {string | undefined} theme */
function applyScheme(theme) {
  const apply = () => document.body.classList.toggle("dark", isDark(theme));
  darkScheme().onchange = apply;
  apply();
}

/** Tells a host such as Canvas how tall the frame should be. */
function reportHeight() {
  const post = () =>
    parent.postMessage(
      { subject: "lti.frameResize", height: Math.ceil(document.body.getBoundingClientRect().height) },
      "*",
    );
  new ResizeObserver(post).observe(document.body);
}

async function start() {
  document.head.append(create("style", {}, basics + styles));
  document.body.classList.add("page");
  applyScheme(undefined);
  if (!hasFeatures()) throw new Error(BROWSER_NEEDED);
  await pool.platform.load();
  for (const study of studyNames())
    nav.append(create("a", { href: `#study=${study}` }, describe({ study, values: {} }).title));
  nav.append(create("a", { href: LESSONS }, "Lessons"));
  document.body.replaceChildren(header, create("main", { className: "stack" }, introduction, problem, stage), footer);
  addEventListener("hashchange", route);
  listenForLabs();
  // A message about the address is over once the user has gone on.
  stage.addEventListener("postcal-change", () => stage.matches(":focus-within") && setText(problem, ""));
  route();
  if (self !== top) reportHeight();
}

start().catch(({ message }) => document.getElementById("loading")?.replaceChildren(message));
