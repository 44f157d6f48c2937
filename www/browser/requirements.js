// What postcal needs of a browser, and what to tell a reader whose browser lacks it.

export const BROWSER_NEEDED =
  "postcal needs a newer browser: Safari 16.4 (iOS 17 on an iPhone or iPad), Chrome or Edge 105, or Firefox 113. " +
  "Update this one, or open the page on another device.";

export const hasFeatures = () =>
  "DecompressionStream" in globalThis && "adoptedStyleSheets" in (globalThis.Document?.prototype ?? {});

/** Stands in for an element that this browser cannot run. */
export const apology = () =>
  class extends HTMLElement {
    connectedCallback() {
      const shadow = this.shadowRoot ?? this.attachShadow({ mode: "open" });
      shadow.textContent = "";
      const paragraph = Object.assign(document.createElement("p"), { textContent: BROWSER_NEEDED });
      paragraph.setAttribute("role", "alert");
      shadow.append(paragraph);
    }
  };
