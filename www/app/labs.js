// The app's labs. Each is kept while the user is elsewhere, and those that analyse a table share one.

import { Analysis } from "../lab/analysis/analysis.js";
import { adoptExample } from "../lab/analysis/files.js";
import { button, create } from "../lab/dom.js";
import { PostcalLab } from "../lab/element.js";
import { formatFragment } from "../lab/link.js";
import { isEntryOfTable, writeAddress } from "./address.js";
import { setAttributes } from "./attributes.js";
import { shareButtons } from "./share.js";

/** @import { Description } from "../engine/types.js" */

/**
 * What a tab opens on, where the study's defaults would not make its point.
 * @type {Record<string, Record<string, string>>}
 */
const OPENINGS = { learners: { learner: "ridge", penalty: "0.3", learners: "logistic,ridge,forest,boosting" } };

/** @type {Map<string, PostcalLab>} */
const labs = new Map();
const table = new Analysis();
const deskOf = (/** @type {PostcalLab} */ lab) => PostcalLab.labOf(lab).desk;
const follow = (/** @type {PostcalLab} */ lab) => writeAddress(lab.saved ?? {}, deskOf(lab).showsTable);

/** From the average effect to the effects that differ, with the same table and roles. @param {PostcalLab} lab */
function onward(lab) {
  const go = () => {
    if (!deskOf(lab).showsTable) adoptExample(deskOf(lab));
    follow(lab);
    const next = labs.get("cate");
    if (next) deskOf(next).showTable(true);
    location.hash = "#study=cate";
    scrollTo(0, 0);
  };
  const help = "Effect predictors learns who gains most, from this table and these roles, and checks what it finds.";
  return create(
    "div",
    { slot: "onward", className: "stack onward" },
    create("p", { className: "help" }, help),
    button("Find who gains most", go),
  );
}

/** @param {Description} description */
function labFor({ name, data }) {
  const known = labs.get(name);
  if (known) return known;
  const lab = /** @type {PostcalLab} */ (document.createElement("postcal-lab"));
  if (data.startsWith("table")) deskOf(lab).share(table);
  lab.append(shareButtons(lab), data === "tableOrExample" ? onward(lab) : "");
  lab.addEventListener("postcal-change", (event) => event.target === lab && lab.isConnected && follow(lab));
  labs.set(name, lab);
  return lab;
}

/**
 * A link that was opened in between may have chosen other controls or figures.
 * @param {PostcalLab} lab
 * @param {Record<string, string>} entries
 */
function restoreView(lab, entries) {
  for (const name of ["controls", "figures", "theme"]) {
    if (!(name in entries)) lab.removeAttribute(name);
    else if (lab.getAttribute(name) !== entries[name]) lab.setAttribute(name, entries[name]);
  }
}

/**
 * The lab that an address asks for. A tab returns to it as it was left, an entry of the history that showed the user's
 * table does so again, and any other link shows the built-in data.
 * @param {Description} description
 * @param {Record<string, string>} entries
 */
export function labAt(description, entries) {
  const lab = labFor(description);
  const desk = deskOf(lab);
  const isTab = Object.keys(entries).every((name) => name === "study");
  const isOfTable = isEntryOfTable() && !!desk.table.now.file;
  const isLost = isEntryOfTable() && !isOfTable;
  const address = location.hash;
  if (!isTab) desk.showTable(isOfTable);
  const isAsLeft = lab.saved && (isTab || isOfTable || formatFragment(lab.saved) === address);
  if (isAsLeft && isOfTable) restoreView(lab, entries);
  if (isAsLeft) follow(lab);
  else setAttributes(lab, { ...(isTab && OPENINGS[description.name]), ...entries, study: description.name });
  return { lab, isLost };
}

/** Keys and files that land on the page outside its lab are meant for it too. */
export function listenForLabs() {
  const shown = () => {
    const lab = [...labs.values()].find(({ isConnected }) => isConnected);
    return lab && !document.querySelector("dialog[open]") ? PostcalLab.labOf(lab) : undefined;
  };
  addEventListener("keydown", (event) => shown()?.input.press(event));
  // The browser would otherwise leave the page to show the file.
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (event.defaultPrevented || !event.dataTransfer?.files.length) return;
    event.preventDefault();
    shown()?.input.drop(event);
  });
  addEventListener("beforeunload", (event) => table.isUnsaved && event.preventDefault());
}
