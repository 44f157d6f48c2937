// A simulation's controls, as a hand and a keyboard work them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { SINGLE_FILE, closeCleanly, inLab, openPage, settled, textOf, typeInto } from "./support.js";
import { unfoldTo, useBrowser } from "./support.js";

const browser = useBrowser("chrome");
const valueOf = (page, name) => page.$eval("postcal-lab", (lab, name) => lab.saved[name], name);

async function open(fragment, options) {
  const page = await openPage(browser(), `${SINGLE_FILE}#${fragment}`, options);
  await settled(page);
  return page;
}

/** The values that a slider takes on these keys. */
async function slide(page, name, keys) {
  const slider = await page.$(inLab(`[type=range][name=${name}]`));
  await slider.evaluate(unfoldTo);
  await slider.focus();
  const values = [];
  for (const key of keys) values.push(await page.keyboard.press(key).then(() => valueOf(page, name)));
  return values;
}

test("a number is taken as people type it, or is refused beside its box", async () => {
  const page = await open("study=deformation&n=500&replicates=1");
  for (const [name, typed, value] of [
    ["n", "1,000", "1000"],
    ["n", "2 000", "2000"],
    ["gamma", "0,5", "0.5"],
    ["gamma", "1,250", "1.25"],
  ]) {
    await typeInto(page, name, typed);
    assert.equal(await valueOf(page, name), value);
  }
  const isInvalid = () => page.$eval(inLab("#control-n"), (box) => box.ariaInvalid);
  await typeInto(page, "n", "1,00");
  assert.match(await textOf(page, inLab("#fault-n")), /^Sample size must be a whole number .* not "1,00"/);
  assert.deepEqual([await isInvalid(), await valueOf(page, "n")], ["true", "2000"]);
  await typeInto(page, "n", "300");
  assert.deepEqual([await isInvalid(), await textOf(page, inLab("#fault-n"))], ["false", ""]);
  await closeCleanly(page);
});

test("sliders stop at round values, and each press reaches a new one", async () => {
  const [right, left] = ["ArrowRight", "ArrowLeft"];
  for (const [fragment, name, keys, values] of [
    ["study=deformation&n=500&gamma=2.5", "gamma", [right, right], ["2.75", "3"]],
    ["study=cate&scale=1.1&replicates=1", "scale", [left, left], ["1.05", "1"]],
    ["v=1&study=learners&n=200&replicates=1", "trees", [right, right, "Home"], ["1", "2", undefined]],
  ]) {
    const page = await open(fragment);
    assert.deepEqual(await slide(page, name, keys), values);
    await closeCleanly(page);
  }
});

test("the last learner stays ticked", async () => {
  const page = await open("study=learners&n=200&replicates=1&learners=ridge");
  await page.$eval(inLab("[type=checkbox][value=ridge]"), (box) => box.click());
  const ticked = await page.$$eval(inLab(".checks :checked"), (boxes) => boxes.map((box) => box.value));
  assert.deepEqual([ticked, await valueOf(page, "learners")], [["ridge"], "ridge"]);
  await closeCleanly(page);
});
