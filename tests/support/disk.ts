import { tmpdir } from "node:os";

/** Without them, a folder that was moved cannot be told from a new one. */
export const HAS_BIRTH_TIMES = Boolean(Deno.statSync(tmpdir()).birthtime?.getTime());
