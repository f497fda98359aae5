import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import * as fc from "fast-check";
import { sha256 } from "../../lib/system/sha256.ts";
import { seeded } from "../support/property.ts";

Deno.test("a text has the same hash wherever it is cut into chunks", async () => {
  const ending = fc.string({ unit: fc.constantFrom("a", "é", "€", "😀", "\ud83d"), maxLength: 8 });
  const length = fc.oneof(fc.nat(3), fc.integer({ min: 2 ** 18 - 8, max: 2 ** 18 }));
  const check = async (start, end) => {
    const text = "x".repeat(start) + end;
    assert.equal(await sha256(text), createHash("sha256").update(text).digest("hex"));
  };
  await fc.assert(fc.asyncProperty(length, ending, check), seeded(300));
});
