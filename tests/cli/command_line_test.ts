import assert from "node:assert/strict";
import { join } from "node:path";
import { COMMANDS, SHORT_NAMES } from "../../cli/commands.ts";
import { commandReference } from "../../cli/help.ts";
import { test } from "../support/machine.ts";
import { SOURCE } from "../support/suite.ts";

test("every command has help with an example, within 80 columns", async (machine) => {
  assert.match(await machine.ok("--version"), /^\d+\.\d+\.\d+\n$/);
  for (const name of ["", "task", ...Object.keys(COMMANDS)]) {
    const help = await machine.ok(`${name} --help`);
    assert.match(help, new RegExp(`\nExample:\n {2}specweave ${name}`));
    assert.deepEqual(help.split("\n").filter((line) => line.length > 80), []);
  }
});

test("the help leads with getting work back, and has every command once", async (machine) => {
  const listed = (await machine.ok("--help")).match(/(?<=^ {2})[a-z-]+( [a-z]+)?(?= {2})/gm);
  const leading = "recover undo continue status save list show diff restore prune".split(" ")
    .filter((name) => name in COMMANDS || name in SHORT_NAMES);
  assert.deepEqual(listed.slice(0, leading.length), leading);
  assert.deepEqual(
    listed.map((name) => SHORT_NAMES[name] ?? name).sort(),
    Object.keys(COMMANDS).sort(),
  );
});

test("wrong usage exits 2 and suggests what was meant", async (machine) => {
  const cases = {
    "hanoff": 'There is no command "hanoff"\nhint: Did you mean `specweave handoff`?',
    "checkpoint lsit":
      'There is no command "checkpoint lsit"\nhint: Did you mean `specweave checkpoint list`?',
    "recovr": 'There is no command "recovr"\nhint: Did you mean `specweave recover`?',
    "checkpoint restore --dryrun":
      "checkpoint restore has no option --dryrun\nhint: Did you mean --dry-run?",
    "checkpoint restore 7f a.txt":
      'checkpoint restore does not expect "a.txt"\nhint: Put paths after `--`',
    "task claim": "task claim needs TASK\nhint: See `specweave task claim --help`",
    "handoff --summary --dry-run":
      "--summary needs a value: TEXT\nhint: See `specweave handoff --help`",
    "handoff --dry-run=no": "--dry-run takes no value\nhint: See `specweave handoff --help`",
    "auto-handoff on --every 5":
      '--every cannot be "5"\nhint: Give a time with its unit, such as 90s or 5m, or 0',
  };
  for (const [args, message] of Object.entries(cases)) {
    assert.deepEqual(await machine.run(args), {
      code: 2,
      stdout: "",
      stderr: `error: ${message}\n`,
    });
  }
  assert.equal((await machine.run("checkpoint")).code, 2);
});

test("a hint reaches this program where another has its name", async (machine) => {
  machine.write("../bin/specweave", "", 0o755);
  await machine.refuses(
    "checkpoint show",
    /`~\/\.specweave\/bin\/specweave list --all`/,
  );
});

Deno.test("docs/commands.md is what `deno task docs` makes", async () => {
  assert.equal(
    Deno.readTextFileSync(join(SOURCE, "docs", "commands.md")),
    await commandReference(),
  );
});
