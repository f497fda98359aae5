// On Windows a detached process has no console, so each program that it starts opens a window.
// A process that is given a hidden console passes it on to all that it starts. Windows cannot start
// one process both ways, so the detached one starts the other and looks after it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { selfArguments } from "./self_command.ts";

/**
 * Runs this program in a hidden console until it ends. If it writes anything to stdout, it is
 * killed with all that it has started, which a process cannot reliably do to itself on Windows.
 */
export async function runInHiddenConsole(args: string[]): Promise<"ended" | "killed"> {
  const child = spawn(Deno.execPath(), selfArguments(args), {
    stdio: ["ignore", "pipe", "ignore"],
    windowsHide: true,
  });
  const ended = once(child, "exit").then(() => "ended" as const);
  if (await Promise.race([ended, once(child.stdout, "data")]) === "ended") return "ended";
  const taskkill = spawn("taskkill", ["/pid", String(child.pid), "/t", "/f"], {
    stdio: "ignore",
    windowsHide: true,
  });
  await once(taskkill, "exit").finally(() => child.kill());
  await ended;
  return "killed";
}
