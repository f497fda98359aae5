import type { Command } from "./command.ts";

/** Every command by its name. Only the one that is asked for gets loaded. */
export const COMMANDS: Record<string, () => Promise<{ default: Command }>> = {
  "recover": () => import("./commands/recover.ts"),
  "undo": () => import("./commands/undo.ts"),
  "auto-handoff on": () => import("./commands/auto_handoff_on.ts"),
  "auto-handoff off": () => import("./commands/auto_handoff_off.ts"),
  "auto-handoff status": () => import("./commands/auto_handoff_status.ts"),
  "checkpoint save": () => import("./commands/checkpoint_save.ts"),
  "checkpoint list": () => import("./commands/checkpoint_list.ts"),
  "checkpoint show": () => import("./commands/checkpoint_show.ts"),
  "checkpoint diff": () => import("./commands/checkpoint_diff.ts"),
  "checkpoint restore": () => import("./commands/checkpoint_restore.ts"),
  "checkpoint prune": () => import("./commands/checkpoint_prune.ts"),
  "continue": () => import("./commands/continue.ts"),
  "handoff": () => import("./commands/handoff.ts"),
  "pickup": () => import("./commands/pickup.ts"),
  "task list": () => import("./commands/task_list.ts"),
  "task next": () => import("./commands/task_next.ts"),
  "task claim": () => import("./commands/task_claim.ts"),
  "task release": () => import("./commands/task_release.ts"),
  "task done": () => import("./commands/task_done.ts"),
  "task block": () => import("./commands/task_block.ts"),
  "task skip": () => import("./commands/task_skip.ts"),
  "task whoami": () => import("./commands/task_whoami.ts"),
  "update": () => import("./commands/update.ts"),
  "fd-checkpoint": () => import("./commands/fd_checkpoint.ts"),
  "fd-resume": () => import("./commands/fd_resume.ts"),
  "fd-task": () => import("./commands/fd_task.ts"),
  "fd-done": () => import("./commands/fd_done.ts"),
  "usage-guard": () => import("./commands/usage_guard.ts"),
  "statusline": () => import("./commands/statusline.ts"),
  "completions": async () => ({
    default: (await import("./commands/completions.ts")).completionsCommand(loadEveryName),
  }),
};

/** The names that most people type. */
export const SHORT_NAMES: Record<string, string> = {
  status: "auto-handoff status",
  ...Object.fromEntries(
    ["save", "list", "show", "diff", "restore", "prune"].map((
      name,
    ) => [name, `checkpoint ${name}`]),
  ),
};

/** All commands, or those of a group such as `task`, loaded. */
export async function loadCommands(group?: string): Promise<[name: string, command: Command][]> {
  const names = Object.keys(COMMANDS).filter((name) => !group || name.startsWith(`${group} `));
  return await Promise.all(names.map(async (name) => [name, (await COMMANDS[name]!()).default]));
}

/** The same under every name that they answer to. */
async function loadEveryName(): Promise<[name: string, command: Command][]> {
  const commands = new Map(await loadCommands());
  for (const [short, long] of Object.entries(SHORT_NAMES)) commands.set(short, commands.get(long)!);
  return [...commands];
}
