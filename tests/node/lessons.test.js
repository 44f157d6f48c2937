// Every claim and right answer of the lessons, for many names. The settings are read from the lessons themselves.
// LESSON_SEEDS=100 tries more names.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/shell.js";
import { run, runAndExport } from "../../www/node/index.js";
import { requestOf } from "./lesson-settings.js";
import { assertNear } from "./support.js";

const NAMES = Array.from({ length: Number(process.env.LESSON_SEEDS ?? 20) }, (_, at) => `Student ${at + 1}`);
const FOLDER = join(root, "www", "lessons");

const attributes = (tag) => Object.fromEntries([...tag.matchAll(/([\w-]+)="([^"]*)"/g)].map((pair) => pair.slice(1)));
const tags = (html, name) => [...html.matchAll(new RegExp(`<${name}\\s[^>]*>`, "g"))].map(([tag]) => attributes(tag));

const predictions = readdirSync(FOLDER)
  .filter((name) => name.endsWith(".html"))
  .flatMap((lesson) =>
    [...readFileSync(join(FOLDER, lesson), "utf8").matchAll(/<postcal-predict.*?<\/postcal-predict>/gs)].map(
      ([html]) => {
        const [lab] = tags(html, "postcal-lab");
        const [{ answer }] = tags(html, "postcal-predict");
        const choices = tags(html, "postcal-choice").map(({ value }) => value);
        return {
          lesson,
          id: lab.id,
          ...requestOf(lab),
          answer,
          choices,
          quoted: tags(html, "postcal-value").map(({ of }) => of),
        };
      },
    ),
  );

/** The raw points of the reliability diagram, from left to right. */
async function rawPoints(study, settings) {
  const { files } = await runAndExport(study, { ...settings, replicates: 1 }, { kinds: ["figures"] });
  const text = new TextDecoder().decode(files.find(({ name }) => name === "reliability.csv").bytes);
  const rows = text.matchAll(/^"?Raw \([\d,]+ rows\)"?,([\d.]+),([\d.]+)/gm);
  return [...rows].map(([, score, share]) => ({ score: Number(score), share: Number(share) }));
}

const below = (less, more, what) => assert.ok(less < more, `${what}: ${less} is not below ${more}`);
const miss = (sample, scores) => sample[scores].estimate - sample.trueEffect;
const direction = (error) => (error > 0.5 ? "high" : error < -0.5 ? "low" : "right");
const winner = ({ blp, isotonic }) => (isotonic > 1.25 * blp ? "line" : blp > 1.25 * isotonic ? "stairs" : "tie");
const smoothDoesWell = ({ blp, isotonic, smooth }) => below(smooth, 1.15 * Math.min(blp, isotonic), "smooth");

/** Whether the curve is steeper than the diagonal, or flatter. */
function confidence(points) {
  const [first, last] = [points[0], points.at(-1)];
  const slope = (last.share - first.share) / (last.score - first.score);
  return slope > 1.25 ? "under" : slope < 0.8 ? "over" : "calibrated";
}

/**
 * For each lab: asserts what the text around it claims, and gives the choice that the result bears out.
 * `after` gives the report once a control has moved, and `points` the reliability diagram.
 */
const CLAIMS = {
  async exaggerated({ sample }, { after, points }) {
    below(10 * sample.true.ici, sample.raw.ici, "calibration error");
    below((await after({ gamma: 1 })).sample.raw.ici, 0.01, "calibration error at γ = 1");
    const { score, share } = (await points()).at(-1);
    below(0.9, score, "the last group's score");
    return share >= 0.9 ? "promised" : share > 0.65 ? "most" : "half";
  },
  hedged({ sample }) {
    below(10 * sample.true.ici, sample.raw.ici, "calibration error");
    const gain = sample.raw.auc - sample.true.auc;
    return Math.abs(gain) < 1e-9 ? "same" : gain < 0 ? "less" : "more";
  },

  async timid({ sample, population }, { after }) {
    below(population.unweighted.gap / 2, population.raw.gap, "most of the gap stays");
    below(population.raw.gap, population.unweighted.gap, "the gap narrows");
    assert.equal(direction(miss(sample, "true")), "right");
    const unweighted = (await after({ gamma: 0.01 })).sample;
    below(miss(sample, "raw"), miss(unweighted, "raw"), "the plain comparison is higher still");
    return direction(miss(sample, "raw"));
  },
  async bold({ sample, population }, { after }) {
    below(population.raw.gap, -0.5, "the groups cross over");
    below(Math.abs(population.calibrated.gap), 0.3, "the gap after calibration");
    assert.equal(direction(miss(sample, "calibrated")), "right");
    below(5 * sample.true.maxWeight, sample.raw.maxWeight, "largest weight");
    below(2 * sample.raw.se, (await after({ gamma: 3 })).sample.raw.se, "interval at a larger γ");
    return direction(miss(sample, "raw"));
  },
  repaired({ groups }) {
    assert.deepEqual([groups.length, groups[2].gamma], [5, 1], "the text quotes the first, the true and the last");
    for (const { raw, calibrated } of groups.filter(({ gamma }) => gamma !== 1)) {
      below(calibrated.meanAbsError, raw.meanAbsError, "effect error");
      below(calibrated.ici, raw.ici, "calibration error");
    }
    const ratios = groups.map(({ calibrated }) => calibrated.meanAbsError / groups[2].raw.meanAbsError);
    return Math.min(...ratios) < 0.6 ? "zero" : Math.max(...ratios) < 1.5 ? "alike" : "apart";
  },

  logistic({ sample }) {
    below(sample.raw.ici, 0.015, "calibration error");
    const gain = Math.abs(miss(sample, "raw")) - Math.abs(miss(sample, "calibrated"));
    return Math.abs(sample.raw.estimate - sample.calibrated.estimate) < 0.15 ? "little" : gain > 0 ? "better" : "worse";
  },
  async stumps({ sample }, { after, points }) {
    below((await after({ depth: 5 })).sample.raw.ici, sample.raw.ici, "calibration error of deeper trees");
    return confidence(await points());
  },
  async boosted({ sample }, { after }) {
    below(sample.calibrated.maxWeight, sample.raw.maxWeight / 5, "overconfidence");
    below(sample.calibrated.ici, sample.raw.ici / 4, "calibration error");
    const shallow = (await after({ depth: 1 })).sample;
    below(Math.abs(miss(shallow, "calibrated")), miss(sample, "calibrated"), "error of shallow trees");
    return direction(miss(sample, "calibrated")) === "right" ? "right" : "off";
  },

  async strata({ sample }, { after }) {
    const change = ({ raw, calibrated }) => Math.abs(raw.estimate - calibrated.estimate);
    below(change((await after({ estimator: "matching" })).sample), 0.02, "change with matching");
    below(0.2, change((await after({ estimator: "horvitz-thompson" })).sample), "change with weighting");
    return change(sample) < 1e-9 ? "nothing" : change(sample) < 0.5 ? "little" : "much";
  },
  async shuffled({ sample }, { after }) {
    below(sample.calibrated.ici, sample.raw.ici / 4, "calibration error");
    const isUndone = async (moved) => direction(miss((await after(moved)).sample, "calibrated")) === "right";
    const [shift, noise] = [await isUndone({ noise: 0 }), await isUndone({ shift: 0 })];
    assert.equal(direction(miss(sample, "calibrated")), "high");
    return shift && noise ? "both" : shift ? "shift" : noise ? "noise" : "neither";
  },
  async hidden({ sample }, { after }) {
    const measured = (await after({ confounder: "measured" })).sample;
    assert.equal(direction(miss(measured, "calibrated")), "right");
    if (sample.raw.ici > 0.015) return "warns";
    return ["raw", "calibrated"].some((scores) => direction(miss(sample, scores)) === "right") ? "fine" : "silent";
  },
  harm({ raw, calibrated }) {
    below(calibrated.ici, raw.ici, "calibration error");
    below(raw.effectiveSize.treated, calibrated.effectiveSize.treated, "the weights become more even");
    const change = calibrated.maxSmd - raw.maxSmd;
    return change > 0.02 ? "wider" : change < -0.02 ? "narrower" : "same";
  },

  few({ mse }) {
    smoothDoesWell(mse);
    return winner(mse);
  },
  many({ mse, sample }) {
    below(sample.oracleBlp.slope, 0.8, "the predictor is too hopeful");
    smoothDoesWell(mse);
    return winner(mse);
  },

  async nothing({ overReplicates: { meanSteps }, sample }, { after }) {
    assertNear(Math.max(...sample.subgroupEffects), 0, 1e-12, "the true effect");
    below(5, (await after({ n: 10000, replicates: 10 })).overReplicates.meanSteps, "steps in a larger sample");
    return meanSteps > 6 ? "several" : meanSteps > 1.5 ? "few" : "one";
  },
  async two({ overReplicates: { meanSteps, meanSubgroups } }, { after }) {
    below(3 * meanSubgroups, meanSteps, "most steps are accidents");
    below(0.75, (await after({ effect: "none", replicates: 20 })).overReplicates.oneSubgroup, "runs with one group");
    return ["one", "two"][Math.round(meanSubgroups) - 1] ?? "more";
  },

  async modelled({ sample, population }, { after }) {
    const bold = await after({ gamma: 2 });
    below(bold.population.raw.gap + 1, population.raw.gap, "the gap moves with γ");
    below(Math.abs(miss(bold.sample, "raw")), 0.2, "the estimate stays");
    below(Math.abs(miss(sample, "calibrated")), 0.1, "the calibrated estimate");
    return Math.abs(miss(sample, "raw")) < 0.1 ? "right" : miss(sample, "raw") < 1 ? "half" : "high";
  },
  async weighted({ sample }, { after }) {
    assert.equal(direction(miss(sample, "calibrated")), "right");
    assert.equal(direction(miss((await after({ gamma: 0.01 })).sample, "raw")), "high", "the outcome model alone");
    below(2 * (await after({ "outcome-model": "right" })).sample.raw.se, sample.raw.se, "what a right model buys");
    return direction(miss(sample, "raw"));
  },
  async neither({ sample }, { after }) {
    for (const way of [{ gamma: 1 }, { "outcome-model": "right" }])
      assert.equal(direction(miss((await after(way)).sample, "raw")), "right");
    const [raw, calibrated] = ["raw", "calibrated"].map((scores) => Math.abs(miss(sample, scores)));
    return raw < 0.5 ? "safe" : calibrated < raw / 4 ? "repaired" : "lost";
  },

  async apart({ sample }, { after }) {
    const usual = (await after({ separation: 1 })).sample;
    below(Math.max(...Object.values(sample.raw.effectiveSize)), 5000, "what the rows are worth");
    below(sample.raw.ici, 0.01, "calibration error");
    const ratio = Math.min(...["raw", "calibrated"].map((scores) => sample[scores].se / usual[scores].se));
    return ratio > 2.5 ? "wider" : ratio > 0.8 ? "same" : "narrower";
  },
  async middle({ sample }, { after }) {
    below(sample.raw.maxWeight, 1.0001, "largest weight");
    if (sample.raw.se > (await after({ estimand: "ate" })).sample.raw.se / 2) return "wide";
    return ["raw", "calibrated"].every((scores) => Math.abs(miss(sample, scores)) < 0.6) ? "narrow" : "biased";
  },

  async memorised({ sample }, { after }) {
    below(sample.true.auc + 0.15, sample.raw.auc, "AUC");
    below(3 * sample.true.maxSmd, sample.raw.maxSmd, "imbalance");
    below(5 * sample.raw.maxWeight, sample.calibrated.maxWeight, "Platt makes the scores surer");
    const shallow = (await after({ depth: 1 })).sample;
    below(shallow.raw.auc, sample.raw.auc, "a worse predictor");
    below(Math.abs(miss(shallow, "raw")), miss(sample, "raw"), "a better estimate");
    return { high: "little", right: "all", low: "over" }[direction(miss(sample, "raw"))];
  },
  async balanced({ sample }, { after }) {
    below(sample.calibrated.maxSmd, 0.01, "imbalance");
    below(0.3, miss((await after({ calibrator: "platt" })).sample, "calibrated"), "Platt mends it only in part");
    return Math.abs(miss(sample, "calibrated")) < 0.1 ? "right" : miss(sample, "calibrated") > 0 ? "high" : "low";
  },
  unseen({ sample }) {
    if (sample.calibrated.maxSmd > 0.05) return "warned";
    return direction(miss(sample, "calibrated")) === "right" ? "fine" : "hidden";
  },
};

test("each of the nine lessons asks for predictions, and each prediction is checked", () => {
  assert.equal(new Set(predictions.map(({ lesson }) => lesson)).size, 9);
  assert.deepEqual(predictions.map(({ id }) => id).sort(), Object.keys(CLAIMS).sort());
});

for (const { lesson, id, study, settings, answer, choices, quoted } of predictions) {
  test(`${lesson}, "${id}": the text is true for ${NAMES.length} names, and for none`, async () => {
    assert.ok(choices.includes(answer));
    const failures = [];
    for (const seed of ["", ...NAMES]) {
      const own = { ...settings, seed, workers: 1 };
      const report = await run(study, own);
      const after = (moved) => run(study, { ...own, replicates: 1, ...moved });
      try {
        assert.equal(await CLAIMS[id](report, { after, points: () => rawPoints(study, own) }), answer);
        for (const path of quoted)
          assert.ok(Number.isFinite(path.split(".").reduce((part, key) => part?.[key], report)), `no ${path}`);
      } catch (error) {
        failures.push(`${seed || "No name"}: ${error.message}`);
      }
    }
    assert.deepEqual(failures, []);
  });
}
