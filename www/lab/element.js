// The <postcal-lab> element: attributes in, events out.

import { pool } from "../browser/platform.js";
import analysis from "./analysis/analysis.css";
import basics from "./basics.css";
import { isOffered } from "./controls.js";
import { create } from "./dom.js";
import { shareKey } from "./keys.js";
import styles from "./lab.css";
import { Lab } from "./lab.js";
import { readSetup } from "./link.js";
import { queue } from "./queue.js";
import status from "./status.css";
import { adopt, darkScheme, isDark } from "./style.js";

/** Attributes that belong to HTML or to a host's framework. Any other must be a parameter. */
const FOREIGN =
  /^(id|class|style|title|lang|dir|hidden|inert|slot|part|role|tabindex|translate|(aria|data|ng|x|v)-.*|on.*|[^a-z].*|.*[:_].*)$/;

// Outside a page, as in a worker, the API still loads.
const Base = globalThis.HTMLElement ?? Object;

export class PostcalLab extends Base {
  #lab = new Lab((name, detail) =>
    this.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true })),
  );
  #attributes = new MutationObserver((records) => this.#onAttributes(records));
  #visibility = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && this.start(), {
    rootMargin: "200px",
  });
  #reveals = new ResizeObserver(() => this.isConnected && queue.wait(this));
  #loading = create("p", { className: "loading", role: "status" }, "Loading the figure…");
  /** @type {AbortController | undefined} */
  #connection;
  #isStarted = false;
  #isPrinting = false;

  /** For the app's page, whose labs share a table. @param {PostcalLab} element */
  static labOf = (element) => element.#lab;

  constructor() {
    super();
    const shadow = this.attachShadow({ mode: "open" });
    adopt(shadow, basics + styles + status + analysis);
    shadow.append(this.#lab.root, this.#loading);
    this.#lab.root.addEventListener("keydown", shareKey);
    for (const event of ["postcal-change", "postcal-error"]) this.addEventListener(event, () => this.#loading.remove());
  }

  connectedCallback() {
    const { signal } = (this.#connection = new AbortController());
    darkScheme().addEventListener("change", () => this.#applyTheme(), { signal });
    for (const event of ["beforeprint", "afterprint"]) {
      const print = () => {
        this.#isPrinting = event === "beforeprint";
        this.#applyTheme();
      };
      addEventListener(event, print, { signal });
    }
    this.#attributes.observe(this, { attributes: true });
    this.#visibility.observe(this);
    this.#reveals.observe(this);
    queue.wait(this);
    this.#applyTheme();
  }

  disconnectedCallback() {
    this.#connection?.abort();
    this.#visibility.disconnect();
    this.#reveals.disconnect();
    queue.leave(this);
    this.#lab.stop();
  }

  /** The attributes that would show this view again; nothing before it starts. */
  get saved() {
    return this.#lab.state?.entries();
  }

  /** Whether more results are on their way for the current settings. */
  get busy() {
    return this.#lab.isBusy;
  }

  /** What can be named in the attributes `controls` and `figures`. */
  get parts() {
    const controls = this.#lab.state?.description.controls.filter((control) => control.applies && isOffered(control));
    const { figures = [], awaited = [] } = this.#lab.view ?? {};
    const first = controls?.some(({ place }) => place === "lead") ? "lead" : "main";
    return {
      controls: controls?.map(({ name, label, place }) => ({ name, label, isMain: place === first })) ?? [],
      figures: [
        ...figures.map(({ id, title, place }) => ({ name: id, label: title, isMain: place === "top" })),
        ...awaited.flatMap(([name, label]) =>
          figures.some(({ id }) => id === name) ? [] : { name, label, isMain: false },
        ),
      ],
    };
  }

  /**
   * Analyses a file, as if it had been dropped on the lab.
   * @param {Blob} file
   */
  async open(file) {
    await this.start();
    await this.#lab.open(file);
  }

  /** Starts now, without waiting to come into view. */
  async start() {
    this.#visibility.disconnect();
    queue.begin(this);
    try {
      await pool.platform.load();
    } catch (error) {
      return this.#lab.refuse(error);
    }
    if (!this.isConnected) return;
    if (this.#isStarted) return this.#lab.resume();
    this.#isStarted = true;
    this.#configure({});
  }

  /** @param {Record<string, string>} earlier entries that attributes override */
  #configure(earlier, changed = this.getAttributeNames()) {
    const entries = { ...earlier };
    for (const name of changed.filter((each) => !FOREIGN.test(each))) {
      const value = this.getAttribute(name);
      if (value === null) delete entries[name];
      else entries[name] = value;
    }
    this.#lab.configure(() => readSetup(entries));
    this.#applyTheme();
  }

  /** @param {MutationRecord[]} records */
  #onAttributes(records) {
    const changed = records.map(({ attributeName }) => attributeName ?? "").filter((name) => !FOREIGN.test(name));
    const state = this.#lab.state;
    if (!this.#isStarted || changed.length === 0) return;
    if (!state || changed.includes("study")) return this.#configure({});
    // What the reader has set with the controls stays, unless its own attribute changed.
    const chosen = state.description.controls
      .filter(({ isDefault }) => !isDefault)
      .map(({ name, text }) => [name, text]);
    this.#configure(Object.fromEntries(chosen), [...changed, "v", "study", "controls", "figures", "compute", "theme"]);
  }

  #applyTheme() {
    this.#lab.setDark(!this.#isPrinting && isDark(this.getAttribute("theme")));
  }
}
