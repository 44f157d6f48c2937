// What the build writes into the bundles.

/** The wasm, gzipped and in base64. */
declare const PACKED_WASM: string;
/** What `knownAnswer` gave in the build. */
declare const KNOWN_ANSWER: string;
declare const WORKER_SOURCE: string;
/** Whether the bundle is an ES module. */
declare const IS_MODULE: boolean;
/** The second module, packed as the first is. Its script sets this. */
declare var postcalReaders: string | undefined;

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
