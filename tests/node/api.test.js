import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Refusal, run } from "postcal";
import { casePath } from "./support.js";

const ROLES = { treatment: "a", outcome: "y", covariates: ["x1", "x2"], learner: "logistic" };

for (const [study, parameters] of Object.entries({
  deformation: { n: 2000, replicates: 12 },
  learners: { n: 500, replicates: 3 },
  cate: { replicates: 12 },
  ate: { repeats: 1, bootstrap: 20, learner: "lasso" },
})) {
  test(`${study} gives one report with any number of workers, and again from its settings`, async () => {
    const report = await run(study, { ...parameters, workers: 1 });
    assert.deepEqual(await run(study, { ...report.settings, workers: 2 }), report);
    assert.notDeepEqual({ ...(await run(study, { ...parameters, seed: 2 })), settings: report.settings }, report);
  });
}

test("data may be bytes, a Blob or text", async () => {
  const bytes = readFileSync(casePath("clean.csv"));
  const forms = [bytes, new Uint8Array(bytes).buffer, new Blob([bytes]), bytes.toString()];
  const [first, ...others] = await Promise.all(forms.map((data) => run("ate", { ...ROLES, data })));
  others.forEach((report) => assert.deepEqual(report, first));
});

test("a wrong value is a refusal", async () => {
  for (const parameters of [{ gamma: NaN }, { n: Infinity }, { gammas: [1, {}] }, { data: 7 }]) {
    await assert.rejects(run("deformation", parameters), Refusal);
  }
});

test("progress counts up to the end", async () => {
  const heard = [];
  await run("deformation", { n: 500, replicates: 5 }, { onProgress: ({ done, total }) => heard.push(done / total) });
  assert.deepEqual(heard, [0.2, 0.4, 0.6, 0.8, 1]);
});

test("a cancelled run stops, and the next one works", { timeout: 30_000 }, async () => {
  const controller = new AbortController();
  let calls = 0;
  const onProgress = () => ++calls && controller.abort();
  const long = run("deformation", { n: 100_000, replicates: 10_000 }, { signal: controller.signal, onProgress });
  await assert.rejects(long, { name: "AbortError" });
  await assert.rejects(run("ate", {}, { signal: controller.signal }), { name: "AbortError" });
  assert.equal((await run("deformation", { n: 500, replicates: 2 })).replicates, 2);
  assert.equal(calls, 1);
});

test("calls that share an object each get the values that it had", async () => {
  const parameters = { n: 500, replicates: 1, gammas: [1] };
  const runs = [0.5, 2, 3].map((gamma) => {
    parameters.gamma = parameters.gammas[0] = gamma;
    return run("deformation", parameters);
  });
  const given = (await Promise.all(runs)).map(({ settings }) => [settings.gamma, ...settings.gammas]);
  assert.deepEqual(given.flat(), [0.5, 0.5, 2, 2, 3, 3]);
});

test("an error in onProgress rejects the run, at any stage", async () => {
  const data = readFileSync(casePath("clean.csv"));
  for (const failing of ["reading", "fitting"]) {
    const fail = ({ stage }) => assert.notEqual(stage, failing);
    for (const onProgress of [fail, async (progress) => fail(progress)])
      await assert.rejects(run("ate", { ...ROLES, data }, { onProgress }), assert.AssertionError);
  }
});
