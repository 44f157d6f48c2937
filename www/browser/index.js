// The package's entry in a browser, and the script that defines the elements.

import { createApi } from "../engine/api.js";
import { PostcalLab } from "../lab/element.js";
import { PostcalLesson } from "../lessons/elements/lesson.js";
import { PostcalPredict } from "../lessons/elements/predict.js";
import { PostcalSeed } from "../lessons/elements/seed.js";
import { PostcalValue } from "../lessons/elements/value.js";
import { pool } from "./platform.js";
import { apology, hasFeatures } from "./requirements.js";

export { Refusal } from "../engine/request.js";
export const { run, runAndExport } = createApi(pool);

const ELEMENTS = {
  "postcal-lab": PostcalLab,
  "postcal-lesson": PostcalLesson,
  "postcal-predict": PostcalPredict,
  "postcal-seed": PostcalSeed,
  "postcal-value": PostcalValue,
};
for (const [name, element] of Object.entries(ELEMENTS)) {
  if (!globalThis.customElements || customElements.get(name)) continue;
  if (hasFeatures()) customElements.define(name, element);
  else if (element === PostcalLab || element === PostcalLesson) customElements.define(name, apology());
}
