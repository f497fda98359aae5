import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { cpSync } from "node:fs";
import { basename, delimiter, dirname, join } from "node:path";
import { exists, listNames, readText, walkFiles } from "../../lib/system/files.ts";
import { homeDir } from "../../lib/system/home.ts";
import { lock } from "../../lib/system/lock.ts";
import { feed } from "../../lib/system/shell.ts";

export const PROGRAM = Deno.env.get("SPECWEAVE_PROGRAM");
export const FIXTURES = join(import.meta.dirname, "..", "fixtures");
export const WINDOWS = Deno.build.os === "windows";
/** Whether to run the slow tests too, as CI does. */
export const THOROUGH = Deno.env.has("THOROUGH");
export const LINUX = Deno.build.os === "linux";

const GIT_CONFIG = `[user]
name = Test
email = test@example.com
[init]
defaultBranch = main
[protocol "file"]
allow = always
[gc]
auto = 0
[maintenance]
auto = false
`;

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Waits until `check` gives something, and gives that. */
export async function until(check, what = String(check)) {
  for (let tries = 0; tries < 2500; tries++) {
    const value = await check();
    if (value) return value;
    await sleep(15);
  }
  assert.fail(`Gave up waiting for ${what}`);
}

/** A test that gets a machine of its own. With `needs: false` it is skipped. */
export function test(name, ...rest) {
  const [body, { needs = true } = {}] = rest.reverse();
  Deno.test({ name, ignore: !needs, sanitizeOps: false, sanitizeResources: false }, async () => {
    await using machine = new Machine();
    await body(machine);
  });
}

/** A scratch home folder with the program installed, and nothing of this machine but its PATH. */
export class Machine {
  constructor() {
    assert.ok(PROGRAM, "Run the tests with `deno task test`");
    this.root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "specweave-test-" }));
    this.home = join(this.root, "home");
    this.cwd = join(this.root, "project");
    this.bin = join(this.root, "bin");
    this.program = this.state("bin", basename(PROGRAM).replace(/-.*?(?=\.exe$|$)/, ""));
    for (const folder of [dirname(this.program), this.cwd, this.bin]) {
      Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
    }
    // A batch file finds its bundle from its own place, so it cannot be copied.
    if (PROGRAM.endsWith(".cmd")) Deno.writeTextFileSync(this.program, `@"${PROGRAM}" %*\r\n`);
    else if (WINDOWS) Deno.copyFileSync(PROGRAM, this.program);
    else Deno.symlinkSync(PROGRAM, this.program);
    this.write("~/.gitconfig", GIT_CONFIG);
    const system = Object.entries(Deno.env.toObject()).filter(([name]) =>
      /^(PATHEXT|SYSTEMROOT|COMSPEC)$/i.test(name)
    );
    this.env = {
      ...Object.fromEntries(system),
      HOME: this.home,
      USERPROFILE: this.home,
      PATH: [this.bin, dirname(this.program), Deno.env.get("PATH")].join(delimiter),
      DENO_DIR: join(homeDir(), "run-cache"),
      GIT_CONFIG_NOSYSTEM: "1",
      SPECWEAVE_HOST: "laptop",
    };
  }

  /** An absolute path; a relative one starts in the project, and `~/` in the home folder. */
  path(path) {
    return path.startsWith("~")
      ? join(this.home, path.slice(1))
      : /^(\/|\w:)/.test(path)
      ? path
      : join(this.cwd, path);
  }

  state(...names) {
    return join(this.home, ".specweave", ...names);
  }

  read(path) {
    return readText(this.path(path));
  }

  readJson(path) {
    return JSON.parse(this.read(path));
  }

  exists(path) {
    return exists(this.path(path));
  }

  write(path, content, mode = undefined) {
    Deno.mkdirSync(dirname(this.path(path)), { recursive: true });
    const bytes = content instanceof Uint8Array
      ? content
      : Buffer.from(typeof content === "string" ? content : JSON.stringify(content));
    Deno.writeFileSync(this.path(path), bytes, { mode });
  }

  /** Copies a fixture, dropping the `.sample` from its names. */
  copyFixture(name, to = ".") {
    cpSync(join(FIXTURES, name), this.path(to), { recursive: true });
    for (const [file] of walkFiles(this.path(to))) {
      if (file.endsWith(".sample") && !file.startsWith(".git/")) {
        Deno.renameSync(join(this.path(to), file), join(this.path(to), file.slice(0, -7)));
      }
    }
  }

  spawn([program, ...args], { cwd = ".", env = {}, input, detached = false } = {}) {
    const child = new Deno.Command(program, {
      args,
      cwd: this.path(cwd),
      clearEnv: true,
      env: { ...this.env, ...env },
      stdin: input === undefined ? "null" : "piped",
      stdout: "piped",
      stderr: "piped",
      detached,
    }).spawn();
    const fed = input !== undefined && feed(child, Buffer.from(input));
    const done = Promise.all([child.output(), fed]).then(([{ code, stdout, stderr }]) => (
      { code, stdout: Buffer.from(stdout).toString(), stderr: Buffer.from(stderr).toString() }
    ));
    return Object.assign(done, { pid: child.pid });
  }

  /** Runs the program. A string is split at its spaces. */
  run(args, options) {
    return this.spawn([this.program, ...wordsOf(args)], options);
  }

  /** Runs the program, which must succeed, and gives its stdout. */
  async ok(args, options) {
    const { code, stdout, stderr } = await this.run(args, options);
    assert.equal(code, 0, `specweave ${args}\n${stdout}${stderr}`);
    return stdout;
  }

  async json(args, options) {
    const words = wordsOf(args);
    const end = words.includes("--") ? words.indexOf("--") : words.length;
    return JSON.parse(await this.ok(words.toSpliced(end, 0, "--json"), options));
  }

  /** Runs the program, which must refuse with a message that matches and a hint. */
  async refuses(args, message, { code = 1, ...options } = {}) {
    const result = await this.run(args, options);
    assert.equal(result.code, code, result.stdout + result.stderr);
    assert.match(result.stderr, message);
    assert.match(result.stderr, /^hint: /m);
    return result;
  }

  /** Runs a shell script, which must succeed, and gives its trimmed stdout. */
  async sh(script, options) {
    const { code, stdout, stderr } = await this.spawn(["bash", "-e"], {
      ...options,
      input: `{\n${script}\n} </dev/null`,
    });
    assert.equal(code, 0, `${script}\n${stdout}${stderr}`);
    return stdout.trimEnd();
  }

  /** Makes the project a clone of `../remote.git`, with `a.txt`, `b.txt` and whatever `script` adds pushed. */
  async repository(script = "") {
    this.remote = join(this.root, "remote.git");
    await this.sh(
      `git init -q --bare ../remote.git; git init -q; git remote add origin "${this.remote}"
      echo a > a.txt; echo b > b.txt
      ${script}
      git add -A; git commit -qm first; git push -qu origin main; git remote set-head origin main`,
    );
  }

  /** Deletes the project and clones it again. */
  reclone(flags = "") {
    return this.sh(`rm -rf project; git clone -q ${flags} "file://${this.remote}" project`, {
      cwd: "..",
    });
  }

  save(options) {
    return this.json("checkpoint save", options);
  }

  restore(id, flags = "", options = {}) {
    return this.json(`checkpoint restore ${id} --yes ${flags}`, options);
  }

  limit(limits) {
    this.write("~/.specweave/limits.json", limits);
  }

  /** Switches the hook on without touching any tool's settings. */
  enable(every = "0") {
    this.write("~/.specweave/auto-handoff.json", { every });
  }

  /** Fires the hook, which must stay silent and succeed. It does not wait for the save. */
  async fire(payload = {}, { flags = [], ...options } = {}) {
    const input = typeof payload === "string"
      ? payload
      : JSON.stringify({ session_id: "s-1", cwd: this.cwd, hook_event_name: "Stop", ...payload });
    const result = await this.run(["usage-guard", ...flags], { ...options, input });
    assert.deepEqual(result, { code: 0, stdout: "", stderr: "" });
  }

  /** Fires the hook, waits for the save, and gives the session's receipt. */
  async turn(payload = {}, options = {}) {
    await this.fire(payload, options);
    await this.settle();
    return this.receipt(payload.session_id ?? payload.sessionId);
  }

  /** Waits until no save is queued or under way. */
  settle() {
    return until(
      () => !listNames(this.state("queue")).some((name) => name.endsWith(".json")),
      "the queue to drain",
    );
  }

  /** Waits until no process of ours is left either. Linux only. */
  async idle() {
    await until(() =>
      !this.processes().some(({ command }) =>
        /usage-guard|checkpoint-worker|fd-checkpoint/.test(command)
      )
    );
    await this.settle();
  }

  receiptPath(session = "s-1", worktree = this.cwd) {
    return this.state(
      "checkpoints",
      createHash("sha256").update(`${worktree}\0${session}`).digest("hex"),
      "current.json",
    );
  }

  receipt(session, worktree) {
    return JSON.parse(this.read(this.receiptPath(session, worktree)) ?? "null");
  }

  /** Puts a script before the real git, which it can reach as `$GIT`. */
  async fakeGit(script) {
    const real = await this.sh("command -v git", { env: { PATH: Deno.env.get("PATH") } });
    this.write(
      join(this.bin, "git"),
      `#!/bin/sh\nGIT="${real}"\n${script}\nexec "$GIT" "$@"\n`,
      0o755,
    );
    return () => Deno.removeSync(join(this.bin, "git"));
  }

  /** Every file's checksum, executable bit and link target; with `git`, those of `.git` too. */
  async files(cwd = ".", { git = false } = {}) {
    const find = `find . ${git ? "" : "-name .git -prune -o"}`;
    const listing = await this.sh(
      `{ ${find} -type f -exec cksum {} +; ${find} -type f -perm -100 -print
         ${find} -type l -print -exec readlink {} \\; | paste - -; } | LC_ALL=C sort | LC_ALL=C sed -n l`,
      { cwd },
    );
    return listing.replaceAll("\\\n", "").split("\n");
  }

  /** All that a restore must bring back: branch, commits, index and bytes. */
  async checkout(cwd = ".") {
    const git = await this.sh(
      `export GIT_OPTIONAL_LOCKS=0; git symbolic-ref -q HEAD || echo detached; git rev-parse -q --verify HEAD || echo unborn
       git ls-files --stage; git diff-index --cached --ita-invisible-in-index --name-status $(git hash-object -t tree /dev/null)`,
      { cwd },
    );
    return { git: git.split("\n"), files: await this.files(cwd) };
  }

  /** Puts a folder on a small disk of its own until the result is disposed of. */
  async mountSmallDisk(folder, size) {
    const path = this.path(folder);
    await this.sh(
      `cp -a "${path}" ../moved; mount -t tmpfs -o size=${size},mode=700 tmpfs "${path}"; cp -a ../moved/. "${path}"; rm -r ../moved`,
    );
    return { [Symbol.asyncDispose]: () => this.sh(`umount -l "${path}"`) };
  }

  /** Makes one automatic save in the foreground, and gives the peak memory of its largest process. */
  async workerPeakMegabytes(payload) {
    this.enable();
    Deno.mkdirSync(this.state("queue", "locks"), { recursive: true });
    {
      // With every slot taken, the request waits for the worker that is measured.
      using slots = new DisposableStack();
      for (const slot of [1, 2, 3]) {
        slots.use(await lock(this.state("queue", "locks", `slot-${slot}`)));
      }
      await this.fire(payload);
      await until(() =>
        !this.processes().some(({ command }) => command.includes("checkpoint-worker"))
      );
    }
    assert.ok(listNames(this.state("queue")).some((name) => name.endsWith(".json")));
    return Number(
      (await this.spawn(["time", "-f", "%M", this.program, "checkpoint-worker"])).stderr,
    ) * 1024 / 1e6;
  }

  /** The processes that run with this machine's home folder. Linux only. */
  processes() {
    return listNames("/proc").filter((pid) => /^\d+$/.test(pid)).flatMap((pid) => {
      try {
        const isOurs = readText(`/proc/${pid}/environ`)?.split("\0").includes(`HOME=${this.home}`);
        return isOurs
          ? [{ pid: Number(pid), command: readText(`/proc/${pid}/cmdline`).replaceAll("\0", " ") }]
          : [];
      } catch {
        // It has just ended, or is somebody else's.
        return [];
      }
    });
  }

  async [Symbol.asyncDispose]() {
    await until(() => {
      try {
        for (const { pid } of LINUX ? this.processes() : []) Deno.kill(pid, "SIGKILL");
        Deno.removeSync(this.root, { recursive: true });
      } catch {
        // A worker was still at it.
      }
      return !exists(this.root);
    }, "the scratch folder to go");
  }
}

function wordsOf(args) {
  return typeof args === "string" ? args.split(" ").filter(Boolean) : args;
}

/** A captured hook payload, moved to a machine's project. */
export function payloadFixture(name, machine, transcript = undefined) {
  const text = readText(join(FIXTURES, "payloads", `${name}.json`));
  const moved = (json) =>
    json.replaceAll("/home/user/project", JSON.stringify(machine.cwd).slice(1, -1))
      .replaceAll("/home/user", JSON.stringify(machine.home).slice(1, -1));
  const payload = JSON.parse(moved(text));
  const path = payload.transcript_path ?? payload.transcriptPath ??
    `~/.copilot/session-state/${payload.sessionId}/events.jsonl`;
  if (transcript) {
    machine.write(path, moved(readText(join(FIXTURES, "payloads", `${transcript}.jsonl`))));
  }
  return payload;
}

/** Whether this user may mount a file system. */
export async function canMount() {
  if (!LINUX || !PROGRAM) return false;
  await using machine = new Machine();
  return (await machine.spawn(["sh", "-c", "mount -t tmpfs tmpfs ../bin && umount ../bin"]))
    .code === 0;
}

/** Whether a program is on PATH. */
export function has(program) {
  return Deno.env.get("PATH").split(delimiter).some((folder) => exists(join(folder, program)));
}
