// A table on the clipboard, as Word, Excel and a plain editor each take one.

import { create } from "./dom.js";

const RULE = "1px solid #000";

/**
 * With a journal's three rules.
 * @param {string} title
 * @param {string[][]} lines the header first
 */
function markup(title, lines) {
  const rows = lines.map((cells, row) => {
    const cell = (/** @type {string} */ text, /** @type {number} */ column) => {
      const element = create(
        row === 0 ? "th" : "td",
        {},
        text.replace(/^ +/, (indent) => "\u00a0".repeat(indent.length)),
      );
      Object.assign(element.style, {
        padding: "2px 8px",
        textAlign: column === 0 ? "left" : "right",
        borderTop: row === 0 ? RULE : "",
        borderBottom: row === 0 || row === lines.length - 1 ? RULE : "",
      });
      return element;
    };
    return create("tr", {}, ...cells.map(cell));
  });
  const table = create("table", {}, create("caption", {}, title), create("thead", {}, rows[0]), create("tbody"));
  rows.slice(1).forEach((row) => table.tBodies[0].append(row));
  table.style.borderCollapse = "collapse";
  return `<meta charset="utf-8">${table.outerHTML}`;
}

/** A spreadsheet would run a name such as =A1 as a formula. @param {string} text */
const inert = (text) => (/^\s*([=@]|[+-][a-z(]|[+-].*([|!]|[a-z]\())/i.test(text) ? `'${text}` : text);

/**
 * By the copy command, since the newer clipboard interface is denied to frames and to pages not served securely.
 * @param {string} title
 * @param {{ header: string[], rows: string[][] }} table
 * @returns {boolean} whether the browser allowed it
 */
function copyTable(title, { header, rows }) {
  const lines = [header, ...rows].map((cells) => cells.map((text) => inert(text.replace(/[\t\r\n]+/g, " "))));
  const write = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/html", markup(title, lines));
    event.clipboardData?.setData("text/plain", lines.map((cells) => cells.join("\t")).join("\n"));
    event.preventDefault();
  };
  addEventListener("copy", write, true);
  const isCopied = document.execCommand("copy");
  removeEventListener("copy", write, true);
  return isCopied;
}

/**
 * @param {() => Parameters<typeof copyTable>} content
 */
export function copyButton(content) {
  const element = create(
    "button",
    { type: "button", className: "copy", title: "Copy the table, for Word or Excel" },
    "Copy",
  );
  element.setAttribute("aria-live", "polite");
  element.onclick = () => {
    element.textContent = copyTable(...content()) ? "Copied" : "Not copied";
    setTimeout(() => (element.textContent = "Copy"), 2000);
  };
  return element;
}
