import { basename, dirname, join, resolve } from "node:path";
import { Failure } from "./failure.ts";
import { ifExists, listNames, remove, rename } from "./files.ts";
import { writeDurable } from "./write_durable.ts";

const TEMPORARY = /^\..*\.specweave-[0-9a-f]{8}\.tmp$/;
const MAX_LINKS = 40;

/** Options of {@linkcode writeAtomic}. */
export interface WriteOptions {
  /** The mode of a new file; 0600 unless given. An existing file keeps its own. */
  mode?: number;
  /** Asked at the last moment; the file is left alone unless it answers true. */
  provided?: () => boolean;
}

/** Replaces a file in one durable step, through any links, and says whether it did. */
export async function writeAtomic(
  path: string,
  content: string,
  options: WriteOptions = {},
): Promise<boolean> {
  const target = followLinks(path);
  const existing = ifExists(() => Deno.statSync(target).mode);
  const suffix = crypto.randomUUID().slice(0, 8);
  const temporary = join(dirname(target), `.${basename(target)}.specweave-${suffix}.tmp`);
  try {
    await writeDurable(temporary, content, { mode: existing ?? options.mode });
    if (existing) Deno.chmodSync(temporary, existing & 0o7777);
    if (options.provided?.() === false) return false;
    rename(temporary, target);
    return true;
  } finally {
    remove(temporary);
  }
}

/** Removes what a killed {@linkcode writeAtomic} left beside `path`. Hold the writers' lock. */
export function sweepBeside(path: string): void {
  const folder = dirname(followLinks(path));
  for (const name of listNames(folder)) if (TEMPORARY.test(name)) remove(join(folder, name));
}

/** Where a chain of links ends, even if nothing is there yet. */
function followLinks(path: string): string {
  for (let hop = 0; hop < MAX_LINKS; hop++) {
    if (!ifExists(() => Deno.lstatSync(path).isSymlink)) return path;
    path = resolve(Deno.realPathSync(dirname(path)), Deno.readLinkSync(path));
  }
  throw new Failure(`Cannot write ${path}: its links form a loop`);
}
