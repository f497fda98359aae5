import assert from "node:assert/strict";
import { dirname, join, relative } from "node:path";
import { readText, walkFiles } from "../lib/system/files.ts";
import { SOURCE } from "./support/suite.ts";

/** From the top down. A folder may import only from later lines, and from its own. */
const LAYERS = [
  ["cli", "mod.ts", "install.ts"],
  ["lib/auto", "lib/install"],
  ["lib/frameworks"],
  ["lib/transfer"],
  ["lib/history"],
  ["lib/document", "lib/restore"],
  ["lib/capture", "lib/tools"],
  ["lib/store"],
  ["lib/snapshot"],
  ["lib/git", "lib/secrets"],
  ["lib/system"],
];

const files = ["cli", "lib"]
  .flatMap((folder) => Array.from(walkFiles(join(SOURCE, folder)), ([path]) => `${folder}/${path}`))
  .concat("mod.ts", "install.ts").filter((path) => path.endsWith(".ts"));
const textOf = (file) => readText(join(SOURCE, file));
const importsOf = new Map(files.map((file) => [
  file,
  Array.from(
    textOf(file).replace(/^ \*.*/gm, "").matchAll(/(?:from |import\s*\(?\s*)"(\.[^"]+\.ts)"/g),
    ([, path]) => relative(SOURCE, join(SOURCE, dirname(file), path)).replaceAll("\\", "/"),
  ),
]));
const layerOf = (file) =>
  LAYERS.findIndex((names) => names.some((name) => `${file}/`.startsWith(`${name}/`)));

Deno.test("imports run downward", () => {
  assert.deepEqual(files.filter((file) => layerOf(file) < 0), []);
  const upward = files.flatMap((file) =>
    importsOf.get(file).filter((other) => layerOf(other) < layerOf(file))
      .map((other) => `${file} imports ${other}`)
  );
  assert.deepEqual(upward, []);
});

Deno.test("no files import each other in a circle", () => {
  const [cleared, circles] = [new Set(), []];
  const visit = (file, way) => {
    if (way.includes(file)) circles.push([...way.slice(way.indexOf(file)), file].join(" > "));
    if (way.includes(file) || cleared.has(file)) return;
    for (const other of importsOf.get(file)) visit(other, [...way, file]);
    cleared.add(file);
  };
  for (const file of files) visit(file, []);
  assert.deepEqual(circles, []);
});

Deno.test("nothing in lib prints", () => {
  const printing = /\bconsole\.\w|Deno\.std(out|err)\.write/;
  assert.deepEqual(
    files.filter((file) => file.startsWith("lib/") && printing.test(textOf(file))),
    [],
  );
});
