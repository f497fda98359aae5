import { join } from "node:path";
import { $ } from "dax";
import { Failure, messageOf } from "../system/failure.ts";
import { listNames, readText, remove } from "../system/files.ts";
import { IS_WINDOWS } from "../system/home.ts";
import { feed } from "../system/shell.ts";
import { hookCommand } from "./wiring/hook_command.ts";
import { decode, encode } from "../system/bytes.ts";

const PATIENCE = { tries: 600, pause: 50 };

/**
 * Shows that a built program works, in a home folder of its own: the hook's real command line must
 * save a scratch repository, and a deleted file must come back from that checkpoint.
 */
export async function prove(program: string): Promise<void> {
  const home = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "specweave-proof-" }));
  const project = join(home, "project");
  // Xcode's `/usr/bin/git` finds the real one through DEVELOPER_DIR.
  const needed = Object.entries(Deno.env.toObject()).filter(([name]) =>
    /^(PATH|PATHEXT|SYSTEMROOT|COMSPEC|DEVELOPER_DIR|TMPDIR|TE?MP)$/i.test(name)
  );
  const env = { ...Object.fromEntries(needed), HOME: home, USERPROFILE: home };
  // Not through dax, which cannot start a batch file that has a space in its path.
  const run = async ([path, ...args]: string[], input = "") => {
    const child = new Deno.Command(path!, {
      ...{ args, cwd: project, clearEnv: true, env, signal: AbortSignal.timeout(30_000) },
      ...{ stdin: "piped", stdout: "piped", stderr: "piped" },
    }).spawn();
    const [{ code, stdout, stderr }] = await Promise.all([
      child.output(),
      feed(child, encode(input)),
    ]);
    if (code === 0) return decode(stdout);
    throw new Error(decode(stderr).trim().split("\n")[0] || `exit code ${code}`);
  };
  try {
    Deno.mkdirSync(project);
    Deno.mkdirSync(join(home, ".specweave", "bin"), { recursive: true });
    Deno.writeTextFileSync(join(home, ".specweave", "auto-handoff.json"), "{}");
    if (!IS_WINDOWS) Deno.symlinkSync(program, join(home, ".specweave", "bin", "specweave"));
    await run(["git", "init"]);
    if (!/^\d+\.\d+\.\d+/.test(await run([program, "--version"]))) {
      throw new Error("it does not start");
    }

    const [file, content] = [join(project, "proof.txt"), crypto.randomUUID()];
    Deno.writeTextFileSync(file, "");
    const shell = IS_WINDOWS ? ["powershell", "-NoProfile", "-Command"] : ["/bin/sh", "-c"];
    const hook = hookCommand({}, IS_WINDOWS ? program : undefined);
    const fire = (event: string) =>
      run(
        [...shell, hook],
        JSON.stringify({ session_id: "proof", cwd: project, hook_event_name: event }),
      );
    // The first is saved by a worker, and the second while the hook is waited for.
    await fire("SessionStart");
    const isQueued = () =>
      listNames(join(home, ".specweave", "queue")).some((name) => name.endsWith(".json"));
    for (let tries = 0; tries < PATIENCE.tries && isQueued(); tries++) {
      await $.sleep(PATIENCE.pause);
    }
    if (isQueued()) throw new Error("its worker does not save");
    Deno.writeTextFileSync(file, content);
    await fire("UserPromptSubmit");
    const { lastError } = JSON.parse(await run([program, "auto-handoff", "status", "--json"]));
    if (lastError) throw new Error(lastError.message);

    Deno.removeSync(file);
    await run([program, "recover", "--yes"]);
    if (readText(file) !== content) throw new Error("a saved file did not come back");
  } catch (cause) {
    throw new Failure(`the built program failed its proof: ${messageOf(cause)}`, {
      hint: "Check that git 2.36 or later is on PATH, then run the installer again",
      cause,
    });
  } finally {
    // The worker may still be tidying up there.
    await $.withRetries({
      count: PATIENCE.tries,
      delay: PATIENCE.pause,
      quiet: true,
      action: () => Promise.resolve(remove(home)),
    });
  }
}
