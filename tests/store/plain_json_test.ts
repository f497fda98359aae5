import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { plainJson } from "../../lib/store/plain_json.ts";
import { parseJson } from "../../lib/system/json.ts";
import { lines, recover, startAgent } from "../support/agent.ts";
import { test } from "../support/machine.ts";
import { seeded } from "../support/property.ts";

Deno.test("comments and trailing commas are read as jsonc-parser reads them", () => {
  const piece = fc.constantFrom(
    ...["1", "1,", ",", " ", "\n", "\r", "[", "]", "[2,]", '{"a":1,}', '"/*"', '"\\",]"', '"'],
    ...["/*", "*/", "/* ] */", "//", "// ,\n", "/"],
  );
  let valid = 0;
  const check = (pieces) => {
    const text = `[0,${pieces.join("")}]`;
    const errors = [];
    const value = parse(text, errors, { allowTrailingComma: true });
    if (errors.length > 0) return;
    valid++;
    assert.deepEqual(parseJson(plainJson(text)), value);
  };
  fc.assert(fc.property(fc.array(piece, { maxLength: 6 }), check), seeded(3000));
  assert.ok(valid > 100);
  for (const text of ["{} /*", "[1/**/2]", "[1,,]", "{},"]) {
    assert.equal(parseJson(plainJson(text)), undefined);
  }
});

test("a limits file full of unclosed comments does not hold up a save", async (machine) => {
  await machine.repository();
  machine.write("work.txt", lines("work", 9));
  const agent = await startAgent(machine, { quick: true });
  machine.limit("/* ".repeat(200_000));
  await agent.shell("rm work.txt");
  machine.limit({});
  await recover(machine);
  assert.equal(machine.read("work.txt"), lines("work", 9));
});
