// A person's name as a seed.

/**
 * The same text, whichever keyboard typed it. The seed itself ignores case and extra spaces.
 * @param {string} name
 */
export const plainName = (name) =>
  name
    .normalize("NFKC")
    .replace(/[‘’ʼ`′]| \u0301/g, "'")
    .replace(/[‐-―]/g, "-")
    .trim();
