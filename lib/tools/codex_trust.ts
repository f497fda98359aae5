// Codex runs a hook only once the user has approved it. We read that approval and never write it.
import { join } from "node:path";
import { parse, TomlError } from "smol-toml";
import * as z from "zod";
import { Failure } from "../system/failure.ts";
import { tildePath } from "../system/home.ts";
import { readStrict } from "../system/read_strict.ts";
import { sha256 } from "../system/sha256.ts";
import type { Obstacle, PlacedHook } from "./tool.ts";

const Approval = z.object({
  trusted_hash: z.optional(z.string()),
  enabled: z.optional(z.boolean()),
});
const Config = z.object({
  features: z.catch(z.object({ hooks: z.optional(z.boolean()) }), {}),
  hooks: z.catch(z.object({ state: z.record(z.string(), z.catch(Approval, {})) }), { state: {} }),
});

/** Says which of our hooks Codex will skip, going by its `config.toml`. */
export async function findTrustObstacle(
  folder: string,
  hooks: PlacedHook[],
): Promise<Obstacle | undefined> {
  const config = readConfig(join(folder, "config.toml"));
  if (config.features.hooks === false) {
    const fix = "Remove `hooks = false` under [features] in config.toml";
    return { state: "disabled", detail: "hooks are switched off", fix };
  }
  // Codex resolves links in its folder only when it comes from the variable.
  const file = join(Deno.env.get("CODEX_HOME") ? Deno.realPathSync(folder) : folder, "hooks.json");
  const disabled: string[] = [];
  const untrusted: string[] = [];
  for (const hook of hooks) {
    const key = `${file}:${snakeCase(hook.event)}:${hook.group}:${hook.position}`;
    const approval = config.hooks.state[key];
    if (approval?.enabled === false) disabled.push(hook.event);
    else if (approval?.trusted_hash !== await trustHash(hook)) untrusted.push(hook.event);
  }
  if (disabled.length > 0) {
    const detail = `switched off: ${disabled.join(", ")}`;
    return { state: "disabled", detail, events: disabled, fix: "Enable them with /hooks in Codex" };
  }
  if (untrusted.length > 0) {
    const detail = `not approved: ${untrusted.join(", ")}`;
    const fix = "Start codex and approve the hooks when it asks, or with /hooks";
    return { state: "untrusted", detail, events: untrusted, fix };
  }
}

/** The hash that Codex stores when the user approves a hook. */
export async function trustHash({ event, matcher, handler }: PlacedHook): Promise<string> {
  const given = typeof handler.timeout === "number" ? handler.timeout : undefined;
  const timeout = ["SessionEnd", "Interrupt"].includes(event)
    ? Math.min(given ?? 1, 3)
    : given ?? 600;
  const { type, command, statusMessage } = handler;
  // Codex sorts the keys, so their order here matters.
  const identity = {
    event_name: snakeCase(event),
    hooks: [{ async: handler.async ?? false, command, statusMessage, timeout, type }],
    matcher: ["Stop", "PostModelRequest"].includes(event) ? undefined : matcher,
  };
  return `sha256:${await sha256(JSON.stringify(identity))}`;
}

function readConfig(path: string) {
  try {
    return Config.parse(parse(readStrict(path)?.replace(/^\uFEFF/, "") ?? ""));
  } catch (cause) {
    if (!(cause instanceof TomlError)) throw cause;
    const reason = cause.message.split("\n")[0];
    throw new Failure(`Cannot read ${tildePath(path)}: line ${cause.line}: ${reason}`, {
      hint: "Correct that line",
    });
  }
}

function snakeCase(event: string): string {
  return event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
}
