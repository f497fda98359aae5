import * as z from "zod";
import { readJson } from "../system/json.ts";
import type { HookRequest } from "./request.ts";

const text = z.optional(z.string());
const Target = z.union([
  z.object({ kind: z.literal("path"), path: z.string() }),
  z.object({ kind: z.literal("git-clean"), directory: z.string(), args: z.array(z.string()) }),
  z.object({ kind: z.literal("worktree"), directory: z.string() }),
  z.object({ kind: z.literal("out-of-reach"), what: z.string() }),
]);

const Request: z.ZodMiniType<HookRequest> = z.object({
  worktree: z.string(),
  sessionId: z.string(),
  hash: z.string().check(z.regex(/^[0-9a-f]{64}$/)),
  directory: z.string(),
  trigger: z.enum([
    ...["session-start", "prompt", "before-call", "after-call", "interrupt"] as const,
    ...["subagent-end", "turn", "limit", "session-end", "manual"] as const,
  ]),
  at: z.optional(z.iso.datetime()),
  tool: z.optional(z.string().check(z.regex(/^\w+$/))),
  subagent: text,
  prompt: text,
  call: z.optional(
    z.object({
      id: z.string(),
      kind: z.enum(["shell", "write", "edit", "other"]),
      text: z.string(),
    }),
  ),
  targets: z.optional(z.array(Target)),
  payload: z.optional(z.record(z.string(), z.unknown())),
  savedAs: z.optional(z.number()),
});

/** A queued request; `undefined` if it is gone or damaged. */
export function readRequest(file: string): HookRequest | undefined {
  return readJson(file, Request);
}
