import { kebabCase } from "../engine/request.js";

/**
 * Makes these the element's only attributes.
 * @param {Element} element
 * @param {Record<string, string>} entries
 */
export function setAttributes(element, entries) {
  element.getAttributeNames().forEach((name) => element.removeAttribute(name));
  // Parameters may come in camel case, which attribute names cannot hold.
  Object.entries(entries).forEach(([name, value]) => element.setAttribute(kebabCase(name), value));
}
