// A view as one HTML file, with postcal inside.

import { create } from "../lab/dom.js";
import { formatFragment } from "../lab/link.js";
import { BROWSER_NEEDED } from "../browser/requirements.js";

/**
 * @param {string} title
 * @param {Record<string, string>} entries
 */
export function standalonePage(title, entries) {
  const page = document.implementation.createHTMLDocument(title);
  const nonce = crypto.getRandomValues(new Uint32Array(4)).join("");
  page.documentElement.lang = "en";
  page.documentElement.dataset.view = formatFragment({ ...entries, embed: "1" });
  const policy = `default-src 'none'; script-src 'nonce-${nonce}' 'wasm-unsafe-eval'; worker-src blob:; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'`;
  page.head.prepend(
    create("meta", { httpEquiv: "Content-Type", content: "text/html; charset=utf-8" }),
    create("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
    create("meta", { httpEquiv: "Content-Security-Policy", content: policy }),
    create("link", { rel: "icon", href: "data:," }),
  );
  const script = page.createElement("script");
  script.setAttribute("nonce", nonce);
  script.text = `(${postcalApp})();`;
  page.body.append(
    create("p", { id: "loading" }, `Loading the figure… If this message stays: ${BROWSER_NEEDED}`),
    script,
  );
  return `<!doctype html>\n${page.documentElement.outerHTML}\n`;
}
