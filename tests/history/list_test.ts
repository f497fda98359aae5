import assert from "node:assert/strict";
import { lines, startAgent } from "../support/agent.ts";
import { test } from "../support/machine.ts";

const steady = (text) =>
  text.replace(/\b[0-9a-f]{10}\b/g, "0123456789").replace(/\d\d:\d\d/g, "14:31");

test("the history reads as the story of the work, and can be searched", async (machine) => {
  await machine.repository();
  const agent = await startAgent(machine, { quick: true });
  await agent.turn("Write the cart", () => agent.write("cart.js", lines("cart", 12)));
  machine.write("a.txt", "a\nby hand\n");
  await agent.turn(`\x1b[31mAdd\x07 tax ${"and more ".repeat(20)}`, async () => {
    await agent.write("tax.js", "rate = 0.2\n");
    await agent.shell("rm cart.js");
  });
  const list = async (flags) => steady(await machine.ok(`list ${flags}`)).split("\n").slice(1, -1);
  assert.equal(
    steady(await machine.ok("list")),
    `ID            WHEN   WHO     CHANGE          WHAT
0123456789    14:31  claude  2 files +1 -12  "Add tax and more and more and mor…
  0123456789  14:31          lost 12 lines   $ rm cart.js
0123456789    14:31  you     1 file +1       edits between turns
0123456789    14:31  claude  1 file +12      "Write the cart"
`,
  );
  const expected = {
    "--steps": ["Add tax", "rm cart", "tax.js", "edits between", "Write the", "cart.js"],
    "-n 2": ["Add tax", "rm cart", "edits between"],
    "--lost": ["Add tax", "rm cart"],
    "--tool you": ["edits between"],
    "--tool codex": [],
    "--since 2099-01-01": [],
    "--grep rate": ["Add tax", "tax.js"],
    "-- cart.js": ["Add tax", "rm cart", "Write the", "cart.js"],
  };
  await Promise.all(
    Object.entries(expected).map(async ([flags, parts]) => {
      const rows = await list(flags);
      assert.deepEqual(
        rows.map((row, at) => row.includes(parts[at]) ? parts[at] : row),
        parts,
        flags,
      );
    }),
  );
  await machine.refuses("list --since soon", /--since cannot be "soon"/, { code: 2 });

  const [{ id }] = await machine.json("list");
  assert.equal(await machine.ok(`show ${id}^:cart.js`), lines("cart", 12));
  assert.equal(await machine.ok(`show ${id}:b.txt`), "b\n");
  await machine.refuses(`show ${id}:cart.js`, /cart\.js/);
  const paths = async (flags) => (await machine.json(`diff ${flags}`)).map(({ path }) => path);
  assert.deepEqual(await paths(`--step ${id}`), ["cart.js"]);
  assert.deepEqual(await paths(`--turn ${id}`), ["cart.js", "tax.js"]);
  assert.match(
    await machine.ok(`diff --turn ${id} -- tax.js`),
    /^diff --git a\/tax\.js.*\+rate = 0\.2\n$/s,
  );
  assert.equal(
    await machine.ok(`diff --turn ${id} --stat`),
    "cart.js  +0  -12  deleted\ntax.js   +1  -0   added\n2 files +1 -12\n",
  );
});
