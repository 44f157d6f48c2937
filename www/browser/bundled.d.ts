// What the build writes into the bundles.

/** The wasm, gzipped and in base64. */
declare const PACKED_WASM: string;
/** What `knownAnswer` gave in the build. */
declare const KNOWN_ANSWER: string;
declare const WORKER_SOURCE: string;

/** The whole script of the app, as a function. */
declare const postcalApp: () => void;

declare module "*.css" {
  const text: string;
  export default text;
}

declare module "*.html" {
  const text: string;
  export default text;
}
