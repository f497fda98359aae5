import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildArchive } from "../../lib/install/release.ts";
import { listNames } from "../../lib/system/files.ts";
import { test, THOROUGH, WINDOWS } from "../support/machine.ts";
import { installerEnvironment, SOURCE } from "../support/suite.ts";

const posix = { needs: !WINDOWS };
const slow = { needs: posix.needs && THOROUGH };

/** Runs the installer on a machine that has no program yet. */
async function install(machine, flags, { from = SOURCE, deno = Deno.execPath(), env = {} } = {}) {
  const network = await installerEnvironment();
  const result = await machine.spawn([deno, "run", "-A", "install.ts", ...flags.split(" ")], {
    cwd: from,
    env: { ...network, PATH: machine.env.PATH, ...env },
  });
  assert.equal(result.code, 0, result.stderr);
  return result;
}

async function blank(machine, home = machine.home) {
  const git = dirname(await machine.sh("command -v git"));
  Deno.removeSync(machine.state(), { recursive: true });
  Deno.renameSync(machine.home, home);
  Object.assign(machine, { home, program: join(home, ".specweave/bin/specweave") });
  Object.assign(machine.env, {
    HOME: home,
    PATH: `${machine.bin}:${home}/.local/bin:${git}:/usr/bin:/bin`,
    DENO_DIR: join(machine.root, "cache"),
  });
}

async function assertSavesAndRestores(machine) {
  await machine.sh("git init -q; echo precious > work");
  const [{ hooks: [{ command }] }] = machine.readJson("~/.claude/settings.json").hooks.Stop;
  await machine.spawn(["/bin/sh", "-c", command], {
    input: JSON.stringify({ session_id: "s", cwd: machine.cwd }),
  });
  await machine.settle();
  await machine.sh("rm work; specweave checkpoint restore --yes");
  assert.equal(machine.read("work"), "precious\n");
}

test(
  "an install from a git URL outlives its checkout, its Deno and Deno's cache, in an awkward home",
  posix,
  async (machine) => {
    await blank(machine, join(machine.root, "o'neil's \\ $home"));
    for (const name of ["cli", "lib", "install.ts", "deno.json", "deno.lock"]) {
      cpSync(
        join(SOURCE, name),
        machine.path(`../origin/${name}`),
        { recursive: true },
      );
    }
    await machine.sh(
      `cd ../origin; git init -q; git add .; git commit -qm source; git clone -q "file://$PWD" ../checkout; cp "${Deno.execPath()}" ../deno`,
    );
    const { stdout } = await install(machine, "--no-compile", {
      from: "../checkout",
      deno: machine.path("../deno"),
    });
    assert.match(
      stdout,
      /as a bundle[^]*on your PATH as ~\/\.local\/bin\/specweave[^]*Claude Code +ok/,
    );
    await machine.sh("cd ..; rm -rf origin checkout deno cache");
    await assertSavesAndRestores(machine);
  },
);

test(
  "an install from the release archive works, upgrades without changing a setting, and uninstalls",
  slow,
  async (machine) => {
    await blank(machine);
    await machine.sh(
      `mkdir ../release; tar -xzf "${await buildArchive(
        machine.root,
      )}" -C ../release --strip-components 1`,
    );
    await install(machine, "--no-compile", { from: "../release" });
    await assertSavesAndRestores(machine);
    const settings = await machine.files("~/.claude");
    for (const _upgrade of [1, 2]) await install(machine, "--no-compile", { from: "../release" });
    assert.deepEqual(await machine.files("~/.claude"), settings);
    assert.equal(listNames(machine.state("program")).filter((name) => name !== "link").length, 2);
    await install(machine, "--uninstall", { from: "../release" });
    assert.deepEqual(
      [machine.program, "~/.local/bin/specweave", "~/.claude", machine.state("program")].filter((
        path,
      ) => machine.exists(path)),
      [],
    );
    assert.ok(machine.receipt("s"));
  },
);

test(
  "a binary that fails the proof gives way to the bundle, and another specweave is not shadowed",
  slow,
  async (machine) => {
    await blank(machine);
    machine.write("../bin/specweave", "#!/bin/sh\n", 0o755);
    // With Deno itself as the runtime the build succeeds, and the result is not our program.
    const { stdout, stderr } = await install(machine, "--no-hooks", {
      env: { DENORT_BIN: Deno.execPath() },
    });
    assert.match(
      // With an empty cache, Deno says what it fetches.
      stderr.replace(/^.*(Download|Initialize).*\n/gm, ""),
      /^No binary \(the built program failed its proof: .*\); installed a bundle with its own Deno instead\.\n$/,
    );
    assert.match(stdout, /Another specweave is at/);
    assert.deepEqual(["~/.local", "~/.claude"].filter((path) => machine.exists(path)), []);
    await machine.ok("--version");
  },
);

test("without git the installer fails, and installs nothing", posix, async (machine) => {
  await blank(machine);
  await assert.rejects(
    install(machine, "--no-compile", { env: { PATH: machine.bin } }),
    /failed its proof[^]*git 2\.36/,
  );
  assert.deepEqual([machine.exists(machine.program), listNames(machine.state("program"))], [
    false,
    [],
  ]);
});

test("under a linked home folder a save works, and cannot start Deno", slow, async (machine) => {
  await blank(machine, join(machine.root, "disk"));
  const home = machine.env.HOME = join(machine.root, "home");
  Deno.symlinkSync(machine.home, home);
  machine.env.PATH = machine.env.PATH.replace(machine.home, home);
  await install(machine, "--no-compile");
  await assertSavesAndRestores(machine);
  machine.write("work", "more\n");
  await machine.fire({ hook_event_name: "UserPromptSubmit" });
  assert.equal(await machine.ok("show latest:work"), "more\n");
  await machine.save();
  assert.equal((await machine.json("status")).lastError, null);

  // The launcher's own flags, around a program that gives up what a save gives up.
  const [main] = /\S+main_save_command\.js/.exec(machine.read(machine.program));
  machine.write(
    main,
    `Deno.permissions.revokeSync({ name: "run", command: Deno.execPath() });
    const command = ${JSON.stringify(join(dirname(main), "deno"))};
    console.log(Deno.permissions.querySync({ name: "run", command }).state);`,
  );
  assert.equal(await machine.ok("save"), "prompt\n");
});
