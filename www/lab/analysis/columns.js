// A table's columns, with a tick for each list that one can be in. The first list holds the covariates; being in one
// of the others says how a covariate enters the model.

import { button, create, scroller, setText } from "../dom.js";
import { EVERY_COLUMN } from "./carry.js";
import { listed } from "./files.js";
import { DISTRIBUTION, entriesOf, takesColumn } from "./roles.js";

/** @import { ColumnPreview, Control, Preview } from "../../engine/types.js" */
/** @typedef {Omit<ColumnPreview, "kind"> & { kind: keyof typeof KINDS }} Column */

const MOST_ROWS = 150;
const KINDS = {
  number: "Number",
  binary: "Two values",
  category: "Category",
  date: "Date",
  identifier: "Identifier",
  empty: "Empty",
  mixed: "Mixed",
  absent: "",
};
/** The kinds that can enter a model in more than one way. */
const NUMERIC = ["number", "mixed", "date", "identifier"];

/** @type {(name: string) => Column} */
const absent = (name) => ({
  name,
  label: null,
  kind: "absent",
  missing: 0,
  levels: [],
  examples: [],
  problem: "Not in this table",
});

/**
 * @param {Control[]} declared
 * @param {import("./roles.js").Edit} edit
 */
export function columnChooser(declared, edit) {
  const [main, ...ways] = declared.filter(({ kind }) => kind === "columns");
  let controls = declared;
  /** @type {ColumnPreview[]} */
  let columns = [];
  const entries = (/** @type {Control} */ list) => entriesOf(controls.find(({ name }) => name === list.name) ?? list);
  const roleOf = (/** @type {string} */ column) => controls.find((role) => takesColumn(role) && role.text === column);
  const isFree = (/** @type {ColumnPreview} */ { name, kind }) =>
    kind !== "identifier" && kind !== "empty" && !roleOf(name);
  const members = (/** @type {Control} */ list) =>
    entries(list).flatMap((name) => (name === EVERY_COLUMN ? columns.filter(isFree).map((each) => each.name) : name));

  /** @type {(column: string, lists: Control[]) => void} puts it in these lists and no others */
  const place = (column, lists) => {
    const moved = [main, ...ways].filter((list) => members(list).includes(column) !== lists.includes(list));
    const after = (/** @type {Control} */ list) =>
      lists.includes(list) ? [...members(list), column] : members(list).filter((name) => name !== column);
    // The others are written as they stand, since their defaults may follow the first.
    const lot = [main, ...ways].map((list) => [list.name, moved.includes(list) ? after(list) : entries(list)]);
    const isPlotted = controls.some(({ name, text }) => name === DISTRIBUTION && text === column);
    edit(main.name, () => ({
      ...Object.fromEntries(lot),
      ...(isPlotted && lists.length === 0 && { [DISTRIBUTION]: "" }),
    }));
  };

  /** @param {Column} column */
  function row({ name, label, kind, missing, examples, problem }) {
    const ticks = [main, ...ways].map((list) => {
      const input = create("input", { type: "checkbox", "aria-label": `${list.label}: ${name}` });
      input.onchange = () => place(name, input.checked ? [main, list] : list === main ? [] : [main]);
      return input;
    });
    const [own, ...others] = ticks;
    const role = create("span", { className: "tag" });
    const title = create("span", {}, name, label && create("span", { className: "help" }, ` ${label}`));
    const root = create(
      "tr",
      {},
      create("th", { scope: "row" }, create("label", { className: "check" }, own, title, role)),
      ...others.map((input) => create("td", {}, create("label", { className: "check" }, input))),
      create("td", {}, KINDS[kind]),
      create("td", {}, missing ? missing.toLocaleString("en") : ""),
      create("td", { className: problem ? "problem" : "help" }, problem ?? examples.join(" · ")),
    );
    const update = (/** @type {Set<string>} */ used) => {
      const taken = roleOf(name);
      setText(role, taken?.label ?? "");
      own.checked = used.has(name);
      own.disabled = !!taken && !own.checked;
      others.forEach((input, at) => {
        input.checked = entries(ways[at]).includes(name);
        input.hidden = !input.checked && !(own.checked && NUMERIC.includes(kind));
      });
    };
    return { root, update };
  }

  const body = create("tbody");
  const overflow = create("span", { className: "help" });
  const search = create("input", { type: "search", placeholder: "Find a column", "aria-label": "Find a column" });
  const summary = create("summary");
  /** @type {ReturnType<typeof row>[]} */
  let rows = [];
  /** @type {Column[]} */
  let lacking = [];
  function fill() {
    const wanted = search.value.toLowerCase();
    const found = [...lacking, ...columns].filter(({ name, label }) =>
      `${name} ${label ?? ""}`.toLowerCase().includes(wanted),
    );
    rows = found.slice(0, MOST_ROWS).map(row);
    body.replaceChildren(...rows.map(({ root }) => root));
    setText(overflow, found.length > rows.length ? `Showing ${rows.length} of ${found.length} columns.` : "");
  }
  const inUse = () => new Set([main, ...ways].flatMap(members));
  function tick() {
    const used = inUse();
    rows.forEach(({ update }) => update(used));
    const count = create("span", { className: "name" }, `${main.label} (${used.size})`);
    summary.replaceChildren(count, " ", create("span", { className: "help" }, listed([...used])));
  }
  search.oninput = () => {
    fill();
    tick();
  };

  const heading = (/** @type {string} */ text, title = "") => create("th", { scope: "col", title }, text);
  const head = create(
    "tr",
    {},
    heading("Column"),
    ...ways.map(({ label, help }) => heading(label, help)),
    ...["Type", "Gaps", "First values"].map((text) => heading(text)),
  );
  const clear = () => edit(main.name, () => Object.fromEntries([main, ...ways].map(({ name }) => [name, []])));
  const tools = create(
    "div",
    { className: "inline", id: `role-${main.name}` },
    button("Tick all", () => edit(main.name, () => ({ [main.name]: [EVERY_COLUMN] }))),
    button("Untick all", clear),
    search,
    overflow,
    create(
      "span",
      { className: "help" },
      "Tick what was measured before treatment, and may affect it and the outcome.",
    ),
  );
  const table = scroller("Columns", create("table", { className: "columns" }, create("thead", {}, head), body));
  table.classList.add("long");
  const key = ways.map(({ label, help }) => `${label}: ${help[0].toLowerCase()}${help.slice(1)}`).join(" ");
  const content = create("div", { className: "stack" }, tools, table, create("p", { className: "help" }, key));
  const root = create("details", { className: "chooser" }, summary, content);
  return {
    root,
    /**
     * @param {Control[]} now
     * @param {Preview | undefined} preview
     */
    update(now, preview) {
      root.hidden = !preview;
      if (!preview) return;
      const isNew = columns !== preview.columns;
      [controls, columns] = [now, preview.columns];
      const names = new Set([...(isNew ? [] : lacking), ...columns].map(({ name }) => name));
      const lost = [...inUse()].filter((name) => !names.has(name)).map(absent);
      lacking = [...(isNew ? [] : lacking), ...lost];
      search.hidden = columns.length <= 12;
      if (isNew) search.value = "";
      if (isNew || lost.length > 0) fill();
      tick();
    },
  };
}
