import { sha256 } from "../system/sha256.ts";

/** One session in one worktree. Each has its own receipt. */
export interface Identity {
  worktree: string;
  sessionId: string;
  /** SpecWeave's name for the pair. */
  hash: string;
}

/** The identity of a session in a canonical worktree. */
export async function identify(worktree: string, sessionId: string): Promise<Identity> {
  return { worktree, sessionId, hash: await sha256(`${worktree}\0${sessionId}`) };
}
