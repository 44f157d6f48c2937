// What a user takes away, from a file with awkward names and cells.

import assert from "node:assert/strict";
import { test } from "node:test";
import { runAndExport } from "postcal";
import { AWKWARD } from "./awkward.js";

test("names and cells stay text", async () => {
  const { files } = await runAndExport("ate", { ...AWKWARD, seed: "<b>" });
  const texts = Object.fromEntries(files.map(({ name, bytes }) => [name, new TextDecoder().decode(bytes)]));
  for (const [name, text] of Object.entries(texts)) {
    if (/\.(html|svg)$/.test(name)) assert.doesNotMatch(text, /<\/?[biu]>|& co|<script/, name);
    if (name.endsWith(".csv")) assert.doesNotMatch(text, /(^|,)"?[=@]/m, name);
  }
  for (const escaped of ["&lt;b&gt;", "&lt;i&gt;x&lt;/i&gt; &amp; co", "&lt;u&gt;"]) {
    assert.ok(texts["report.html"].includes(escaped), escaped);
  }
});
