// Our own parsers, fed damaged copies of the fixtures: each gives a result or its own kind of error.
import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { parsePlan } from "../lib/frameworks/flowdeck/plan.ts";
import { parseState, setKeys } from "../lib/frameworks/flowdeck/state_file.ts";
import { redact } from "../lib/secrets/redact.ts";
import { parseCriteria, parseTasks } from "../lib/frameworks/specweave/tasks.ts";
import { asObject, parseJson } from "../lib/system/json.ts";
import { formatDuration, parseDuration } from "../lib/system/units.ts";
import { claude } from "../lib/tools/claude.ts";
import { parseHookEvent } from "../lib/tools/hook_event.ts";
import { formatMessage, parseHandoff } from "../lib/transfer/handoff_commit.ts";
import { addHooks, findOurHooks, missingHooks, removeHooks } from "../lib/install/wiring/hooks.ts";
import { SettingsError } from "../lib/install/wiring/json_text.ts";
import { SettingsText } from "../lib/install/wiring/settings_text.ts";
import { FIXTURES } from "./support/machine.ts";
import { seeded } from "./support/property.ts";

const piece = fc.oneof(
  fc.constantFrom(
    "",
    "\n",
    "\r",
    "\r\n",
    "\uFEFF",
    "\u2028",
    " ",
    '"',
    "'",
    "[",
    "]",
    "{",
    "}",
    ",",
    ":",
    "#",
    "```",
    "---\n",
    "//",
    "\\",
    "null",
    "$&",
  ),
  fc.string({ unit: "binary", maxLength: 4 }),
);

function damaged(fixture) {
  const text = Deno.readTextFileSync(join(FIXTURES, fixture));
  return fc.array(fc.tuple(fc.nat(text.length), fc.nat(6), piece), { maxLength: 6 })
    .map((edits) =>
      edits.reduce(
        (rest, [at, cut, added]) => rest.slice(0, at) + added + rest.slice(at + cut),
        text,
      )
    );
}

const holds = (name, arbitrary, check) =>
  Deno.test(
    name,
    () =>
      fc.assert(fc.asyncProperty(arbitrary, async (value) => void await check(value)), seeded(400)),
  );

holds(
  "STATE.md reads back what was set, and keeps the rest",
  damaged("flowdeck/02-unticked-plan-blocked/STATE.md"),
  (text) => {
    const after = parseState(
      setKeys(text, { status: "planned", steps_complete: "[4, 5]", last_updated: '"now"' }),
    );
    assert.deepEqual(after, { ...parseState(text), status: "planned", steps: ["4", "5"] });
  },
);

holds(
  "a plan's steps belong to its waves",
  damaged("flowdeck/01-ticked-mid-wave/gift-cards/plan.md"),
  (text) => {
    const { waves, steps } = parsePlan(text);
    for (const { id, wave } of steps) {
      assert.ok(
        /^\d/.test(id) && (wave === undefined || waves.includes(wave)),
      );
    }
  },
);

holds(
  "tasks and criteria have distinct, well-formed ids",
  damaged("specweave/spec-tasks/project/.specweave/increments/0002-csv-export/spec.md"),
  (text) => {
    const ids = [...parseTasks(text).tasks, ...parseCriteria(text)].map(({ id }) => id);
    assert.equal(new Set(ids).size, ids.length);
    for (const id of ids) assert.match(id, /^(T-\d\d+[a-zA-Z]?|AC-[\w-]+)$/);
  },
);

holds(
  "a settings file is wired and unwired, or refused with its line",
  damaged("specweave/old-home/home/.claude/settings.json"),
  (found) => {
    const file = claude.setup.hookFile;
    let text;
    try {
      text = new SettingsText(found, { originals: {} });
      findOurHooks(text, file);
    } catch (error) {
      return assert.ok(error instanceof SettingsError && /^line \d+: /.test(error.message), error);
    }
    addHooks(text, file);
    assert.deepEqual(missingHooks(findOurHooks(text, file), file), []);
    removeHooks(text, file);
    assert.deepEqual([findOurHooks(text, file), typeof parseJson(text.text)], [[], "object"]);
  },
);

holds(
  "a payload gives no event, or one that is safe as a file name",
  damaged("payloads/grok-Stop.json"),
  async (text) => {
    const event = await parseHookEvent(asObject(parseJson(text)) ?? {}, { limitHit: false });
    assert.match(event?.sessionId ?? "none", /^[\w.-]+$/);
  },
);

holds(
  "redacted text is printable and within its limit",
  fc.array(piece).map((pieces) => `password=${pieces.join("")}`),
  async (text) => {
    assert.match(await redact(text, 40), /^[\P{Cc}\n\t]{0,40}$/u);
  },
);

holds(
  "a duration reads back",
  fc.nat(10 ** 6),
  (seconds) => assert.equal(parseDuration(formatDuration(seconds * 1000)), seconds * 1000),
);

const bytes = fc.uint8Array({ minLength: 1 }).map((list) => String.fromCharCode(...list));
holds(
  "a handoff's message reads back, whatever its paths and texts",
  fc.tuple(bytes, fc.array(piece)),
  ([path, pieces]) => {
    const staged = new Map([[path, [{ mode: "100755", oid: "a".repeat(40), stage: 2 }]]]);
    const words = `${pieces.join("")}\n\nHandoff-Branch: forged`;
    const message = {
      by: `me${words}`,
      at: "2027-01-02T00:00:00.000Z",
      branch: "a/b",
      reason: words,
      document: `# Doc${words}\n`,
      staged,
      intentToAdd: [path],
      plan: new Map([[path, "d".repeat(40)]]),
    };
    const read = parseHandoff(
      "c",
      `tree t\nparent ${"b".repeat(40)}\n\n${formatMessage(message, { unborn: false })}`,
    );
    assert.deepEqual(read.plan, message.plan);
    assert.deepEqual([read.base, read.branch, read.staged, read.intentToAdd, read.document], [
      "b".repeat(40),
      "a/b",
      staged,
      [path],
      message.document,
    ]);
  },
);
