import * as z from "zod";
import { Failure } from "../system/failure.ts";
import { statePath, tildePath } from "../system/home.ts";
import { asObject, parseJson } from "../system/json.ts";
import { readStrict } from "../system/read_strict.ts";
import { parseDuration, parseSize } from "../system/units.ts";

/** Sizes are in bytes and durations in milliseconds. */
export interface Limits {
  fileSize: number;
  saveSize: number;
  newFiles: number;
  storeSize: number;
  history: number;
  deadline: number;
  /** How long a remote may stay silent. */
  remoteTimeout: number;
}

const DEFAULT_LIMITS: Limits = {
  fileSize: 50 * 2 ** 20,
  saveSize: 500 * 2 ** 20,
  newFiles: 20_000,
  storeSize: 2 * 2 ** 30,
  history: 30 * 86_400_000,
  deadline: 120_000,
  remoteTimeout: 60_000,
};

function amount(parse: (text: string) => number | undefined) {
  return z.pipe(z.pipe(z.coerce.string(), z.transform(parse)), z.int().check(z.positive()));
}

const SIZE = { schema: amount(parseSize), example: `a size such as "50 MiB"` };
const DURATION = { schema: amount(parseDuration), example: `a duration such as "30d" or "90s"` };
const KINDS: Record<keyof Limits, typeof SIZE> = {
  fileSize: SIZE,
  saveSize: SIZE,
  newFiles: { schema: amount(Number), example: "a whole number" },
  storeSize: SIZE,
  history: DURATION,
  deadline: DURATION,
  remoteTimeout: DURATION,
};

/**
 * The limits in `~/.specweave/limits.json` over the defaults. A mistake there must not stop a save,
 * so it gives the defaults and a `problem`; do not prune by those.
 */
export function readLimits(): { limits: Limits; problem?: Failure } {
  try {
    return { limits: { ...DEFAULT_LIMITS, ...readOverrides(statePath("limits.json")) } };
  } catch (problem) {
    if (!(problem instanceof Failure)) throw problem;
    return { limits: DEFAULT_LIMITS, problem };
  }
}

function readOverrides(path: string): Partial<Limits> {
  const refusal = (cause: string) =>
    new Failure(`Cannot read ${tildePath(path)}: ${cause}`, {
      hint: "Correct the file; until then saves use the default limits and nothing is pruned",
    });
  const settings = asObject(parseJson(readStrict(path)?.trim() || "{}"));
  if (!settings) throw refusal("it is not a JSON object");
  return Object.fromEntries(
    Object.entries(settings).map(([name, value]) => {
      if (!Object.hasOwn(KINDS, name)) {
        throw refusal(`"${name}" is none of ${Object.keys(KINDS).join(", ")}`);
      }
      const { schema, example } = KINDS[name as keyof Limits];
      const limit = schema.safeParse(value).data;
      if (limit === undefined) throw refusal(`"${name}" must be ${example}`);
      return [name, limit];
    }),
  );
}
