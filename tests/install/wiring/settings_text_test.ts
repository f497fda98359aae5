import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { claude } from "../../../lib/tools/claude.ts";
import {
  addHooks,
  findOurHooks,
  missingHooks,
  removeHooks,
} from "../../../lib/install/wiring/hooks.ts";
import { SettingsText } from "../../../lib/install/wiring/settings_text.ts";
import { restoreStatusLine, wrapStatusLine } from "../../../lib/install/wiring/status_line.ts";
import { seeded } from "../../support/property.ts";
import { settingsFile } from "../../support/settings_files.ts";

const file = claude.setup.hookFile;
const valueOf = (text) => JSON.parse(JSON.stringify(parse(text.replace(/^\uFEFF/, "")) ?? {}));

function on(found, originals, setting) {
  const text = new SettingsText(found, { originals, comments: true });
  addHooks(text, file);
  wrapStatusLine(text, setting);
  assert.deepEqual(missingHooks(findOurHooks(text, file), file), []);
  return text.text;
}

function off(found, originals, setting) {
  const text = new SettingsText(found, { originals, comments: true });
  removeHooks(text, file);
  restoreStatusLine(text, setting);
  return text.textAfterRemoval({ isOurs: false });
}

Deno.test("on is idempotent and off returns the original bytes, for any formatting", async () => {
  await fc.assert(
    fc.property(settingsFile({ comments: true }), (original) => {
      const [originals, setting] = [{}, {}];
      const wired = on(original, originals, setting);
      assert.equal(on(wired, originals, setting), wired);
      assert.equal(off(wired, originals, setting), original);
    }),
    seeded(600),
  );
});

Deno.test("off gives the original settings after the tool has rewritten the file in its own style", async () => {
  await fc.assert(
    fc.property(settingsFile({ comments: false }), (original) => {
      const [originals, setting] = [{}, {}];
      const rewritten = JSON.stringify(
        { ...valueOf(on(original, originals, setting)), added: 1 },
        null,
        2,
      );
      assert.deepEqual(JSON.parse(off(rewritten, originals, setting)), {
        ...valueOf(original),
        added: 1,
      });
    }),
    seeded(200),
  );
});

Deno.test("an addition follows the file's indentation and line ends, and leaves a comment with its line", () => {
  const text = new SettingsText('{\r\n\t"a": 1 // why\r\n}\r\n', { originals: {}, comments: true });
  text.push(["b"], 2);
  assert.equal(text.text, '{\r\n\t"a": 1, // why\r\n\t"b": [\r\n\t\t2\r\n\t]\r\n}\r\n');
});
