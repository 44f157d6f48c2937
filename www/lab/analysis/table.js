// The table: where it comes from, how it is read, and what was found in it.

import { declarations } from "../../engine/saved.js";
import { button, create, setText } from "../dom.js";
import { sourceBar } from "../source.js";
import { declarationOf } from "./carry.js";
import { listed } from "./files.js";
import { fieldGroup } from "./group.js";

/** @import { Control } from "../../engine/types.js" */
/** @import { Parts } from "../layout.js" */
/** @import { LabState } from "../state.js" */
/** @import { Contents } from "./preview.js" */

const EXAMPLE = "Example: NHEFS, on quitting smoking (qsmk) and weight gain in kg (wt82_71)";

/**
 * @param {Control[]} declared
 * @param {"table" | "tableOrExample"} use
 * @param {Parts} parts
 */
export function tableParts(declared, use, { desk, edit, open }) {
  const source = sourceBar(use, desk, open);
  const reading = fieldGroup(declared, edit, { label: "How it is read", isAsked: ({ name }) => name === "sheet" });
  const title = create("p", { className: "title" });
  const note = create("p", { className: "message hint note", role: "status" });
  const giveUp = button("Use the example", () => desk.table.begin({ roles: {}, settings: {} }));
  source.root.append(giveUp, reading.toggle);
  return {
    title,
    opener: source.root,
    options: reading.root,
    nodes: [source.root, reading.root, note],
    /**
     * @param {LabState} state
     * @param {Contents | undefined} contents
     * @param {string[]} atFault
     */
    update({ request: { file, study }, description }, contents, atFault) {
      source.update();
      const doubts = contents?.preview?.guessedEncoding ? ["encoding"] : [];
      reading.update(description.controls, contents, [...atFault, ...doubts]);
      reading.toggle.hidden ||= !file;
      const awaited = file ? undefined : awaitedTable(desk);
      giveUp.hidden = !awaited;
      const { rows, columns } = contents?.preview ?? {};
      const size = columns
        ? ` · ${rows?.toLocaleString("en")} rows, ${columns.length.toLocaleString("en")} columns`
        : "";
      setText(title, awaited ? "" : (file?.name ?? EXAMPLE) + size);
      const { now } = desk.shown;
      const unused = Object.keys(now.roles).filter((role) => !declarations(study).has(role));
      const notes = [
        awaited && `This analysis holds no data. Choose its table, ${awaited.name}, to go on.`,
        now.note,
        unused.length > 0 && `Not used in this lab: ${listed(unused.map((role) => declarationOf(role).label))}.`,
      ];
      setText(note, notes.filter(Boolean).join(" "));
    },
  };
}

/** The table of a saved analysis that was opened before it. @param {Parts["desk"]} desk */
export const awaitedTable = ({ table: { now } }) => (now.file ? undefined : now.expected);
