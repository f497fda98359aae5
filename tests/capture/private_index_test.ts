import assert from "node:assert/strict";
import * as fc from "fast-check";
import { indexEntries } from "../../lib/capture/private_index.ts";
import { seeded } from "../support/property.ts";

Deno.test("entries are found wherever git's listing is cut, and only by their whole name", async () => {
  const names = fc.uniqueArray(
    fc.string({ unit: fc.constantFrom(..."ab/\t \xe9"), minLength: 1, maxLength: 3 }),
  );
  const check = async (listed, wanted, size) => {
    const records = listed.sort().map((name, at) => `H 100644 ${at} 0\t${name}\0`);
    const git = {
      async *batches() {
        for (let at = 0; at < records.length; at += size) {
          yield records.slice(at, at + size).join("");
        }
      },
    };
    const found = await indexEntries(git, new Set(wanted));
    assert.deepEqual(
      Array.from(found, ([name, { entry }]) => [name, listed[entry.oid]]),
      listed.filter((name) => wanted.includes(name)).map((name) => [name, name]),
    );
  };
  await fc.assert(
    fc.asyncProperty(names, names, fc.integer({ min: 1, max: 5 }), check),
    seeded(2000),
  );
});
