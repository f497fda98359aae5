import type { Layout } from "../git/repository.ts";
import { ifExists } from "../system/files.ts";
import { currentStamp } from "../system/stamp.ts";
import { delay } from "../system/time.ts";
import type { CaptureOptions } from "./job.ts";

/** An `index.lock` older than this is a crashed git's, or waits for somebody in an editor. */
const BUSY_FOR = 1500;

/** Changes when git changes the checkout. It first waits a little for a git that is at work. */
export async function checkoutStamp(
  { gitDir }: Layout,
  { deadline = Infinity }: CaptureOptions,
): Promise<string> {
  for (;; await delay(10)) {
    const locked = ifExists(() => Deno.statSync(`${gitDir}/index.lock`).mtime?.getTime()) ?? 0;
    if (Math.abs(Date.now() - locked) > BUSY_FOR || performance.now() + BUSY_FOR > deadline) break;
    deadline = Math.min(deadline, performance.now() + 2 * BUSY_FOR);
  }
  return ["index", "HEAD", "reftable/tables.list"].map((name) => currentStamp(`${gitDir}/${name}`))
    .join();
}
