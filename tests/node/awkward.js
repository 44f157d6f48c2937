// The parameters of an analysis whose file has awkward names and cells.

import { readFileSync } from "node:fs";
import { casePath } from "./support.js";

const [TREATMENT, OUTCOME] = ['<b>"a", é</b>', "=1+`y`'s \\ #"];
// All but the first are names that the export adds, or that R would turn into one.
const COVARIATES = ["<i>x</i> & co", "weight", "raw score", "calibrated_score"];

function awkwardFile() {
  const rows = readFileSync(casePath("clean.csv"), "utf8").trim().split("\n").slice(1);
  const notes = ["two\nlines", 'a "quote', "=SUM(A1)", "#", "", "NA", "it's", "\\", "ends\r", "\x1a", "nul\0"];
  const cells = rows.map((line, row) => {
    const [x1, x2, p, a, y] = line.split(",");
    const level = ["<u>", "@b", "c;d"][row % 3];
    return [["no", "yes"][a], row % 29 ? y : "", x1, row % 31 ? x2 : "NA", level, p, notes[row % notes.length]];
  });
  const quoted = (cell) => `"${cell.replaceAll('"', '""')}"`;
  return [[TREATMENT, OUTCOME, ...COVARIATES, "mu0"], ...cells].map((row) => row.map(quoted).join(",")).join("\n");
}

export const AWKWARD = {
  data: awkwardFile(),
  treatment: TREATMENT,
  outcome: OUTCOME,
  covariates: COVARIATES,
  learner: "ridge",
};
