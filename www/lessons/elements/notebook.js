// A student's work. It stays in this browser, or where storage is barred, for as long as the page is open.

const KEY = "postcal-lessons";

/**
 * @typedef {{ choice: string, settings?: Record<string, string> }} Answer with the controls as they were left
 * @typedef {{ name?: string, answers?: Record<string, Answer> }} Work answers are by their question
 */

/** @type {Work} */
let work = {};

/** @param {() => void} use */
function ifAllowed(use) {
  try {
    use();
  } catch {
    // A sandbox, a full store or the browser's settings refuse it.
  }
}

function read() {
  ifAllowed(() => (work = JSON.parse(localStorage.getItem(KEY) ?? "") ?? {}));
  return work;
}

/** @param {Work} next */
function write(next) {
  work = next;
  ifAllowed(() => localStorage.setItem(KEY, JSON.stringify(next)));
}

export const notebook = {
  name: () => read().name,
  /** @param {string} name */
  setName: (name) => write({ ...read(), name }),
  /** @param {string} question */
  answer: (question) => read().answers?.[question],
  /** @type {(question: string, answer: Answer) => void} */
  setAnswer: (question, answer) => write({ ...read(), answers: { ...work.answers, [question]: answer } }),
  clear: () => write({ name: "" }),
  /**
   * Whether the reader has come to this address anew. After Back or a reload, a name in it may be an old one.
   */
  isFirstVisit() {
    const isFirst = !history.state?.[KEY];
    if (!history.state) ifAllowed(() => history.replaceState({ [KEY]: true }, ""));
    return isFirst;
  },
};
