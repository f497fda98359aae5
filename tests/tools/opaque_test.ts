import assert from "node:assert/strict";
import * as fc from "fast-check";
import { isOpaque } from "../../lib/tools/shell/opaque.ts";
import { parseLine } from "../../lib/tools/shell/parse_line.ts";
import { seeded } from "../support/property.ts";

Deno.test("a plain call of an unknown program needs no parser", () => {
  const plain = ["npm test", "cd app && cargo build --release 2>&1 | tail -5", "./run.sh a=b"];
  const telling = ["ls -l | head", "make; rm x", "make > log", "r''m x", "$EDITOR x", "A=1 ls", ""];
  assert.deepEqual([...plain, ...telling, "make 2>&1.log"].filter(isOpaque), plain);
});

Deno.test("the parser finds nothing more in a line that is passed over", () => {
  const piece = fc.constantFrom(
    ...["npm", "make", "ls", "cat", "cd", "rm", "/bin/RM.exe", "sudo", "git", "status", "coproc"],
    ...["if", "then", "fi", "time", "x", "-rf", "TZ=UTC", "2>&1", "2", ">", "#", "\\", "'", "$x"],
    ...["&&", "&", "|", ";", "\n", ",", "Remove-Item"],
  );
  const line = fc.array(fc.tuple(piece, fc.constantFrom(" ", " ", "")), { maxLength: 6 })
    .map((pieces) => pieces.flat().join(""));
  let passedOver = 0;
  const check = (text, isPowerShell) => {
    if (!isOpaque(text)) return;
    passedOver++;
    const { isReadOnly, targets } = parseLine(text, { directory: "/absent", isPowerShell });
    assert.deepEqual([isReadOnly, targets()], [false, []]);
  };
  fc.assert(fc.property(line, fc.boolean(), check), seeded(5000));
  assert.ok(passedOver > 100);
});
