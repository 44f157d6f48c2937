// Functions that the driver runs within the page. Each stands alone.

/** Notes when the first result is painted, and the longest that the main thread is kept from a timer. */
export function watch() {
  const seen = { firstMs: NaN, longestMs: 0, progressShown: false };
  Object.assign(window, { seen });
  addEventListener("postcal-result", () => (seen.firstMs ||= performance.now()));
  let last = 0;
  // From the moment that a lab starts: parsing the page is not part of a study.
  addEventListener("postcal-change", () => (last ||= performance.now()));
  setInterval(() => {
    if (!last) return;
    const now = performance.now();
    [seen.longestMs, last] = [Math.max(seen.longestMs, now - last), now];
    seen.progressShown ||= !!document.querySelector("postcal-lab")?.shadowRoot?.querySelector("progress[value]");
  }, 1);
}

/**
 * The times from a slider's event to the painted result. Moves come 30 ms apart, as other figures are repainted.
 * @param {string} name
 */
export async function drag(name) {
  const lab = /** @type {HTMLElement} */ (document.querySelector("postcal-lab"));
  const input = /** @type {HTMLInputElement} */ (lab.shadowRoot?.querySelector(`input[type=range][name=${name}]`));
  const times = [];
  for (let move = 0; move < 100; move += 1) {
    const painted = new Promise((resolve) => lab.addEventListener("postcal-result", resolve, { once: true }));
    input.value = String(Math.round((Number(input.max) * (((move * 37) % 100) + 0.5)) / 100));
    const start = performance.now();
    input.dispatchEvent(new Event("input", { bubbles: true }));
    await painted;
    times.push(performance.now() - start);
    await new Promise((resolve) => setTimeout(resolve, 30));
  }
  return times.sort((left, right) => left - right);
}

/**
 * The time from setting these attributes to the next result.
 * @param {Record<string, string>} attributes
 */
export async function change(attributes) {
  const lab = /** @type {HTMLElement} */ (document.querySelector("postcal-lab"));
  const painted = new Promise((resolve) => lab.addEventListener("postcal-result", resolve, { once: true }));
  const start = performance.now();
  Object.entries(attributes).forEach(([name, value]) => lab.setAttribute(name, value));
  await painted;
  return performance.now() - start;
}

/**
 * The time from giving a lab its file to its headline. It then waits for the other figures.
 * @param {File} file
 * @param {Record<string, string>} values
 */
export async function throughLab(file, values) {
  const lab = document.body.appendChild(document.createElement("postcal-lab"));
  Object.entries({ study: "ate", ...values }).forEach(([name, value]) => lab.setAttribute(name, value));
  // The example has no such columns.
  await new Promise((resolve) => lab.addEventListener("postcal-error", resolve));
  const painted = new Promise((resolve) => lab.addEventListener("postcal-result", resolve));
  Reflect.get(window, "seen").longestMs = 0;
  const start = performance.now();
  lab.open(file);
  await painted;
  const ms = performance.now() - start;
  do await new Promise((resolve) => setTimeout(resolve, 600));
  while (lab.busy);
  return ms;
}

/**
 * @param {File} file
 * @param {Record<string, string>} values
 */
export async function throughApi(file, values) {
  const { run } = Reflect.get(window, "postcal");
  await run("ate", { learner: "logistic" });
  const start = performance.now();
  await run("ate", { ...values, data: file });
  return performance.now() - start;
}
