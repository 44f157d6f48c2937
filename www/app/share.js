// The dialogs that give a link to a view, and snippets that embed it.

import { button, create, download, setText } from "../lab/dom.js";
import { formatFragment } from "../lab/link.js";
import { setAttributes } from "./attributes.js";
import { standalonePage } from "./standalone.js";

/** @import { PostcalLab } from "../lab/element.js" */

const NO_DATA = "It carries the settings, and never a file of yours: in its place comes the built-in data.";

const ON_DISK = "This address is a file on your computer, so it opens only here.";
/** The width of a frame on a small phone. */
const PHONE_PX = 320;
/** Figures are a little taller on a wider phone, and its fonts differ. */
const SLACK = 1.1;

const isOnDisk = () => location.protocol === "file:";

/** @param {Record<string, string>} entries */
const address = (entries) => location.href.split("#")[0] + formatFragment(entries);

/**
 * @param {string} label
 * @param {string} help
 */
function copyBox(label, help) {
  const box = create("textarea", { readOnly: true, rows: 4, "aria-label": label, onfocus: () => box.select() });
  const outcome = create("span", { className: "help", role: "status" });
  const copy = async () => {
    box.focus();
    const copied = navigator.clipboard?.writeText(box.value) ?? Promise.reject(new Error("no clipboard"));
    setText(
      outcome,
      await copied.then(
        () => "Copied.",
        () => "Press Ctrl+C or ⌘C to copy.",
      ),
    );
  };
  const heading = create(
    "div",
    { className: "inline" },
    create("span", { className: "name" }, label),
    button("Copy", copy, { "aria-label": `Copy: ${label}` }),
    outcome,
  );
  return {
    box,
    copy,
    root: create("div", { className: "stack snippet" }, heading, box, create("p", { className: "help" }, help)),
  };
}

/**
 * @param {string} title
 * @param {...(Node | false)} content
 */
function openDialog(title, ...content) {
  const heading = create(
    "div",
    { className: "inline heading" },
    create("h2", {}, title),
    button("Close", () => dialog.close()),
  );
  const dialog = create(
    "dialog",
    { className: "panel", "aria-label": title, onclose: () => dialog.remove() },
    create("div", { className: "stack" }, heading, ...content),
  );
  document.body.append(dialog);
  dialog.showModal();
}

/** @param {PostcalLab} lab */
function shareLink(lab) {
  const link = copyBox("Link", `It restores this exact view. ${NO_DATA}`);
  link.box.value = address(lab.saved ?? {});
  const advice = `${ON_DISK} To share the view, use Embed and download it, or put postcal.html on a site and copy the link there.`;
  openDialog("Link to this view", isOnDisk() && create("p", { className: "message" }, advice), link.root);
  link.copy();
}

/**
 * @param {string} legend
 * @param {{ name: string, label: string, isMain: boolean }[]} parts
 */
function checklist(legend, parts) {
  const boxes = parts.map(({ name, isMain }) => create("input", { type: "checkbox", value: name, checked: isMain }));
  const labels = parts.map(({ label }, index) => create("label", { className: "check" }, boxes[index], label));
  return {
    root: create(
      "fieldset",
      {},
      create("legend", { className: "name" }, legend),
      create("div", { className: "checks" }, ...labels),
    ),
    chosen: () => boxes.flatMap((box) => (box.checked ? [box.value] : [])).join(",") || "none",
  };
}

/**
 * An element's markup, escaped by the browser.
 * @param {string} tag
 * @param {Record<string, string>} attributes
 */
function markup(tag, attributes, text = "") {
  const element = document.implementation.createHTMLDocument().createElement(tag);
  setAttributes(element, attributes);
  element.append(text);
  return element.outerHTML;
}

/** @param {PostcalLab} lab */
function buildEmbed(lab) {
  const [controls, figures] = [checklist("Controls", lab.parts.controls), checklist("Figures", lab.parts.figures)];
  const [preview, onPhone] = [0, 1].map(() => /** @type {PostcalLab} */ (document.createElement("postcal-lab")));
  // Unseen, it finds the height at which a frame fits on a phone too.
  const phone = create("div", { inert: true }, onPhone);
  phone.style.cssText = `position: fixed; width: ${PHONE_PX}px; height: 0; overflow: hidden`;
  const where = isOnDisk()
    ? `${ON_DISK} Put postcal.html on your site, and use its address in src.`
    : "For Canvas, Moodle, Jupyter and any page that takes a frame.";
  const frame = copyBox("As a frame", `${where} ${NO_DATA}`);
  const element = copyBox("As an element", "For your own HTML, reveal.js and Quarto. Keep postcal.js beside the page.");
  const writeSnippets = () => {
    const entries = {
      ...(preview.saved ?? lab.saved),
      controls: controls.chosen(),
      figures: figures.chosen(),
      compute: "shown",
    };
    const size = {
      width: "100%",
      height: String(Math.max(preview.offsetHeight, Math.ceil(SLACK * onPhone.offsetHeight))),
      style: "border: 0",
    };
    frame.box.value = markup("iframe", {
      src: address({ ...entries, embed: "1" }),
      title: document.title,
      ...size,
    });
    const waiting = "Loading the figure… It needs JavaScript and a browser from 2023 or later.";
    element.box.value = `${markup("script", { src: "postcal.js", defer: "" })}\n${markup("postcal-lab", entries, waiting)}`;
    return entries;
  };
  const choose = () => {
    const entries = writeSnippets();
    [preview, onPhone].forEach((copy) => setAttributes(copy, entries));
  };
  preview.addEventListener("postcal-change", writeSnippets);
  const resizes = new ResizeObserver(writeSnippets);
  [preview, onPhone].forEach((copy) => resizes.observe(copy));
  choose();
  const save = () => download(`postcal-${lab.saved?.study}.html`, standalonePage(document.title, writeSnippets()));
  const asFile = create(
    "div",
    { className: "inline" },
    button("Download this view", save, { className: "primary" }),
    create("span", { className: "help" }, "One HTML file that needs nothing else. Upload it to your course site."),
  );
  const choices = create("div", { className: "stack", onchange: choose }, controls.root, figures.root);
  openDialog(
    "Embed this view",
    choices,
    asFile,
    create("div", { className: "snippets" }, frame.root, element.root),
    create("p", { className: "name" }, "Preview"),
    preview,
    phone,
  );
  // The frame's height is the preview's, even where that lies out of view.
  [preview, onPhone].forEach((copy) => copy.start());
}

/** @param {PostcalLab} lab */
export const shareButtons = (lab) =>
  create(
    "span",
    { slot: "tools", className: "inline" },
    button("Copy link", () => shareLink(lab)),
    button("Embed", () => buildEmbed(lab)),
  );
