// Plain checks: every save reads this, and a schema library would cost more than the save.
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
  /** Whether to save ignored files, and the targets of calls outside the worktree. */
  ignored: boolean;
  outside: boolean;
  ignoredFileSize: number;
  ignoredSize: number;
  /** Patterns of paths whose content is never saved. */
  never: string[];
}

const DEFAULT_LIMITS: Limits = {
  fileSize: 50 * 2 ** 20,
  saveSize: 500 * 2 ** 20,
  newFiles: 20_000,
  storeSize: 2 * 2 ** 30,
  history: 30 * 86_400_000,
  deadline: 120_000,
  remoteTimeout: 60_000,
  ignored: true,
  outside: true,
  ignoredFileSize: 20 * 2 ** 20,
  ignoredSize: 100 * 2 ** 20,
  never: [],
};

/** `read` gives `undefined` for a value of another kind. */
interface Kind {
  example: string;
  read(value: unknown): unknown;
}

function amount(parse: (text: string) => number | undefined, example: string): Kind {
  const read = (value: unknown) => {
    const number = parse(String(value));
    if (Number.isSafeInteger(number) && number! > 0) return number;
  };
  return { example, read };
}

const SIZE = amount(parseSize, `a size such as "50 MiB"`);
const DURATION = amount(parseDuration, `a duration such as "30d" or "90s"`);
const SWITCH: Kind = {
  example: "true or false",
  read: (value) => ({ true: true, false: false })[String(value).trim().toLowerCase()],
};

const KINDS: Record<keyof Limits, Kind> = {
  fileSize: SIZE,
  saveSize: SIZE,
  newFiles: amount(Number, "a whole number"),
  storeSize: SIZE,
  history: DURATION,
  deadline: DURATION,
  remoteTimeout: DURATION,
  ignored: SWITCH,
  outside: SWITCH,
  ignoredFileSize: SIZE,
  ignoredSize: SIZE,
  never: {
    example: `a list of patterns such as ["*.pem"]`,
    read: (value) =>
      [value].flat().every((one) => typeof one === "string") ? [value].flat() : undefined,
  },
};

/**
 * The limits in `~/.specweave/limits.json` over the defaults. A mistake there must not stop a save,
 * so it gives a `problem` and the defaults; do not prune by those. The file may have been meant to
 * keep something private, so no ignored or outside file is saved until it is corrected.
 */
export function readLimits(): { limits: Limits; problem?: Failure } {
  try {
    return { limits: { ...DEFAULT_LIMITS, ...readOverrides(statePath("limits.json")) } };
  } catch (problem) {
    if (!(problem instanceof Failure)) throw problem;
    return { limits: { ...DEFAULT_LIMITS, ignored: false, outside: false }, problem };
  }
}

function readOverrides(path: string): Partial<Limits> {
  const refusal = (cause: string) =>
    new Failure(`Cannot read ${tildePath(path)}: ${cause}`, {
      hint:
        "Correct the file; until then saves use the default limits, leave out ignored and outside files, and nothing is pruned",
    });
  const settings = asObject(parseJson(readStrict(path)?.trim() || "{}"));
  if (!settings) throw refusal("it is not a JSON object");
  return Object.fromEntries(
    Object.entries(settings).map(([name, value]) => {
      if (!Object.hasOwn(KINDS, name)) {
        throw refusal(`"${name}" is none of ${Object.keys(KINDS).join(", ")}`);
      }
      const { read, example } = KINDS[name as keyof Limits];
      const limit = read(value);
      if (limit === undefined) throw refusal(`"${name}" must be ${example}`);
      return [name, limit];
    }),
  );
}
