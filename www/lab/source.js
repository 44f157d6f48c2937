// The ways to give a lab a file: picked or pasted here, or dropped anywhere on the lab.

import { button, create, setText } from "./dom.js";

/** @import { Description } from "../engine/types.js" */
/** @import { Desk } from "./analysis/desk.js" */

const WORDS = {
  instance: { own: "Open an ACIC instance", back: "Simulate again" },
  table: { own: "Use your own table", back: "Simulate again" },
  tableOrExample: { own: "Choose a file", back: "Use the example" },
};

/**
 * @param {Exclude<Description["data"], "none">} use
 * @param {Desk} desk
 * @param {(files: Blob[]) => void} open
 */
export function sourceBar(use, desk, open) {
  const words = WORDS[use];
  const takesTables = use !== "instance";
  const picker = create("input", { type: "file", hidden: true, multiple: takesTables });
  picker.onchange = () => {
    if (picker.files?.length) open([...picker.files]);
    picker.value = "";
  };
  const paste = create("input", {
    type: "text",
    placeholder: "or paste cells here",
    "aria-label": "Paste cells from a spreadsheet",
    hidden: !takesTables,
  });
  paste.onpaste = (event) => {
    event.preventDefault();
    const text = event.clipboardData?.getData("text/plain");
    const file = text ? new File([text], "Pasted cells") : event.clipboardData?.files[0];
    if (file) open([file]);
  };
  const choose = button(words.own, () => picker.click());
  const turn = button("", () => desk.showTable(!desk.showsTable));
  const hint = create("span", { className: "help" });
  return {
    root: create("div", { className: "inline opener" }, choose, picker, paste, turn, hint),
    update() {
      const { file, expected } = desk.table.now;
      choose.classList.toggle("primary", (use === "tableOrExample" || !!expected) && !file);
      turn.hidden = !file;
      setText(turn, desk.showsTable ? words.back : `Back to ${file?.name}`);
      const kinds = "CSV, Excel, Stata, SPSS, SAS, R or Parquet, or a saved analysis";
      const inUse = desk.showsTable && !takesTables ? file?.name : undefined;
      setText(hint, inUse ?? (file ? "" : takesTables ? `or drop a file: ${kinds}.` : "or drop one here."));
    },
  };
}
