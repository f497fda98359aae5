import assert from "node:assert/strict";
import * as fc from "fast-check";
import { editFile } from "../../../lib/system/edit_file.ts";
import { hookCommand, isOurCommand } from "../../../lib/install/wiring/hook_command.ts";
import { test, WINDOWS } from "../../support/machine.ts";
import { property } from "../../support/property.ts";
import { settingsFile } from "../../support/settings_files.ts";

const CLAUDE = "~/.claude/settings.json";
const HOOK = `"$HOME/.specweave/bin/specweave" usage-guard 2>/dev/null || true`;
const states = async (machine, options) =>
  Object.fromEntries(
    (await machine.json("auto-handoff status", options)).tools.map((
      { name, state },
    ) => [name, state]),
  );
const installAll = (machine) =>
  machine.sh("mkdir -p .codex .grok .gemini .copilot .config/opencode", { cwd: "~" });
const homeListing = (machine) =>
  machine.sh("find . -name .specweave -prune -o -print | sort", { cwd: "~" });

test("on wires Claude Code always and the others where they are; off leaves no trace", async (machine) => {
  assert.deepEqual(new Set(Object.values(await states(machine))), new Set(["absent"]));
  await machine.ok("auto-handoff on");
  assert.partialDeepStrictEqual(await states(machine), { claude: "ok", codex: "absent" });
  await machine.ok("auto-handoff off");
  await installAll(machine);
  const before = await homeListing(machine);
  assert.doesNotMatch(before, /claude/);
  assert.match(
    await machine.ok("auto-handoff on --at 80"),
    /not approved: Stop, PostModelRequest, SessionStart, SessionEnd/,
  );
  assert.deepEqual(await states(machine), {
    claude: "ok",
    codex: "untrusted",
    grok: "ok",
    gemini: "ok",
    copilot: "ok",
    opencode: "ok",
  });
  const wired = await machine.files("~");
  await machine.ok("auto-handoff on --at 50");
  assert.deepEqual(await machine.files("~"), wired);
  await machine.ok("auto-handoff off");
  assert.equal(await homeListing(machine), before);
  assert.partialDeepStrictEqual(await machine.json("auto-handoff status"), {
    enabled: false,
    lastError: null,
  });
  assert.equal(machine.exists("~/.specweave/auto-handoff.json"), false);
});

property(
  "on then off returns the original bytes of every tool's file",
  {
    runs: 8,
    of: fc.tuple(
      settingsFile({ comments: false }),
      settingsFile({ comments: false }),
      settingsFile({ comments: true }),
    ),
  },
  async (machine, texts) => {
    const paths = [CLAUDE, "~/.codex/hooks.json", "~/.gemini/settings.json"];
    paths.forEach((path, at) => machine.write(path, texts[at]));
    await machine.ok("auto-handoff on --statusline");
    for (const path of paths) assert.match(machine.read(path), /usage-guard/);
    await machine.ok("auto-handoff off");
    assert.deepEqual(paths.map((path) => machine.read(path)), texts);
  },
);

test("each tool's home override is honoured, and off finds the files without it", async (machine) => {
  const names = [
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "GROK_HOME",
    "GEMINI_CLI_HOME",
    "COPILOT_HOME",
    "XDG_CONFIG_HOME",
  ];
  const env = Object.fromEntries(names.map((name) => [name, machine.path(name)]));
  await machine.sh(`mkdir -p ${names.join(" ")} GEMINI_CLI_HOME/.gemini XDG_CONFIG_HOME/opencode`);
  await machine.ok("auto-handoff on", { env });
  assert.equal(
    (await machine.sh("grep -rl usage-guard . | cut -d/ -f2 | sort")).split("\n").join(),
    names.toSorted().join(),
  );
  await machine.ok("auto-handoff off");
  assert.deepEqual(await machine.files(), [""]);
});

test("what the user changes in between stays, and on repairs what is missing or doubled", {
  needs: !WINDOWS,
}, async (machine) => {
  await machine.ok("auto-handoff on --every 90s");
  const { hooks } = machine.readJson(CLAUDE);
  const mine = { hooks: [{ type: "command", command: "specweave usage-guard && notify" }] };
  machine.write(CLAUDE, { model: "opus", hooks: { Stop: [...hooks.Stop, mine, ...hooks.Stop] } });
  assert.equal((await states(machine)).claude, "missing");
  await machine.ok("auto-handoff on");
  assert.deepEqual(machine.readJson(CLAUDE).hooks, {
    ...hooks,
    Stop: [{ hooks: [{ type: "command", command: HOOK, timeout: 10 }] }, mine],
  });
  assert.equal((await machine.json("auto-handoff status")).every, "90s");
  await machine.ok("auto-handoff off");
  assert.deepEqual(machine.readJson(CLAUDE), { model: "opus", hooks: { Stop: [mine] } });
});

test("a broken file is left alone and named with its line, and the other tools are still done", async (machine) => {
  await installAll(machine);
  const broken = [
    ['{\n  "a": 1,\n}', /line 2: .*comma too many/],
    ['{\n\n  // note\n  "a": 1\n}', /line 3: a comment/],
    ['{\r\n  "a": {\r\n', /line 3: close brace expected/],
    ["[]", /line 1: it is not a JSON object/],
    ['{\n"hooks": {\n"Stop": {}}}', /line 3: "hooks.Stop" is not an array/],
    [new Uint8Array([0xff, 0xfe, 0x7b, 0, 0x7d, 0]), /not UTF-8/],
  ];
  for (const [content, message] of broken) {
    machine.write(CLAUDE, content);
    const before = Deno.readFileSync(machine.path(CLAUDE));
    await machine.refuses("auto-handoff on", new RegExp(`settings\\.json: .*${message.source}`));
    assert.deepEqual(Deno.readFileSync(machine.path(CLAUDE)), before);
    assert.partialDeepStrictEqual(await states(machine), { claude: "unreadable", grok: "ok" });
  }
});

test(
  "links and modes are kept; for a read-only file, on prints what to add",
  { needs: !WINDOWS },
  async (machine) => {
    await machine.sh(
      `mkdir .claude dotfiles; echo '{ }' > dotfiles/real; chmod 664 dotfiles/real
    ln -s real dotfiles/hop; ln -s ../dotfiles/hop .claude/settings.json`,
      { cwd: "~" },
    );
    const shape = () =>
      machine.sh("ls -l .claude/settings.json dotfiles/* | cut -c1-10", { cwd: "~" });
    const before = await shape();
    await machine.ok("auto-handoff on");
    assert.match(machine.read("~/dotfiles/real"), /usage-guard/);
    assert.equal(await shape(), before);
    await machine.ok("auto-handoff off");
    await machine.sh("chmod 444 ~/dotfiles/real");
    await machine.refuses("auto-handoff on", /read-only\nhint: .*\{"Stop":\[\{"hooks"/);
    assert.equal(machine.read("~/dotfiles/real"), "{ }\n");
  },
);

test("a write that the tool makes during an edit is kept", async (machine) => {
  const path = machine.path("settings");
  const interruptions = [() => machine.write("settings", "in place"), () => {
    machine.write("new", `${machine.read("settings")}, renamed`);
    Deno.renameSync(machine.path("new"), path);
  }];
  machine.write("settings", "old");
  await editFile(path, (text) => {
    interruptions.shift()?.();
    return `${text}, ours`;
  });
  assert.equal(machine.read("settings"), "in place, renamed, ours");
});

test("switched-off hooks, and files that the tool itself rejects, show in status", async (machine) => {
  await installAll(machine);
  machine.write("~/.gemini/settings.json", { hooksConfig: { enabled: false } });
  machine.write("~/.codex/hooks.json", "\uFEFF{}");
  machine.write(".claude/settings.local.json", { disableAllHooks: true });
  await machine.ok("auto-handoff on");
  assert.partialDeepStrictEqual(await states(machine), {
    claude: "disabled",
    gemini: "disabled",
    codex: "unreadable",
  });
  assert.equal((await states(machine, { cwd: ".." })).claude, "ok");
});

test(
  "the hook's line is silent and succeeds where the program is absent",
  { needs: !WINDOWS },
  async (machine) => {
    for (const spec of [{}, { moment: "limit", outliveTerm: true }]) {
      const result = await machine.spawn(["/bin/sh", "-c", hookCommand(spec)], {
        env: { HOME: machine.cwd },
        input: "{}",
      });
      assert.deepEqual(result, { code: 0, stdout: "", stderr: "" });
    }
  },
);

Deno.test("the Windows line quotes its path for PowerShell, with forward slashes", () => {
  const command = hookCommand(
    { moment: "limit" },
    "C:\\Users\\O'Neil X\\.specweave\\bin\\specweave.exe",
  );
  const program = "'C:/Users/O''Neil X/.specweave/bin/specweave.exe'";
  assert.equal(
    command,
    `& { trap { exit 0 }; if (Test-Path -LiteralPath ${program}) ` +
      `{ & ${program} usage-guard --limit-hit }; exit 0 } 2>&1 | Out-Null`,
  );
  assert.ok(isOurCommand(command));
});

for (const ownsName of [true, false]) {
  test(`a SpecWeave 3.0 setup is taken over when the name ${ownsName ? "is" : "is not"} ours`, {
    needs: !WINDOWS,
  }, async (machine) => {
    machine.copyFixture("specweave/old-home/home", "~");
    machine.copyFixture("specweave/old-home/expected.json", "../expected.json");
    const expected = machine.readJson("../expected.json");
    assert.equal((await machine.turn()).sessionId, "s-1");
    assert.equal(
      await machine.sh(`echo {} | ${machine.readJson(CLAUDE).statusLine.command}`),
      expected.statusLineStdout.trim(),
    );
    if (!ownsName) machine.write("../bin/specweave", "#!/bin/sh\n", 0o755);
    await machine.ok("auto-handoff on");
    for (const path of [CLAUDE, "~/.codex/hooks.json"]) {
      const commands = machine.readJson(path).hooks.Stop.map(({ hooks }) => hooks[0].command);
      assert.deepEqual(commands, ["echo turn finished", ownsName ? "specweave usage-guard" : HOOK]);
    }
    assert.partialDeepStrictEqual(await states(machine), { claude: "ok", grok: "ok" });
    assert.equal(machine.readJson("~/.specweave/auto-handoff.json").mode, "checkpoint");
    await machine.ok("auto-handoff off");
    for (const [path, content] of Object.entries(expected.afterOff)) {
      assert.deepEqual(JSON.parse(machine.read(`~/${path}`) ?? "null"), content);
    }
  });
}
