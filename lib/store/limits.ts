// Plain checks: every save reads this, and a schema library would cost more than the save.
import { Failure } from "../system/failure.ts";
import { statePath, tildePath } from "../system/home.ts";
import { asObject, parseJson } from "../system/json.ts";
import { readStrict } from "../system/read_strict.ts";
import { parseDuration, parseSize } from "../system/units.ts";
import { plainJson } from "./plain_json.ts";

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

/** What holds while a mistake may have been meant to keep something private. */
const CAUTIOUS = { ignored: false, outside: false };

/**
 * The limits in `~/.specweave/limits.json` over the defaults. A mistake there must not stop a save,
 * so it gives a `problem` beside all that could be read; do not prune by those.
 */
export function readLimits(): { limits: Limits; problem?: Failure | undefined } {
  const path = statePath("limits.json");
  let text;
  try {
    text = readStrict(path) ?? "{}";
  } catch (problem) {
    if (!(problem instanceof Failure)) throw problem;
    return { limits: { ...DEFAULT_LIMITS, ...CAUTIOUS }, problem };
  }
  const settings = asObject(parseJson(text) ?? parseJson(plainJson(text).trim() || "{}"));
  const limits = { ...DEFAULT_LIMITS };
  const causes = settings ? [] : ["it is not a JSON object"];
  let isCautious = !settings;
  for (const [name, value] of Object.entries(settings ?? {})) {
    const kind = Object.hasOwn(KINDS, name) ? KINDS[name as keyof Limits] : undefined;
    const limit = kind?.read(value);
    if (limit !== undefined) Object.assign(limits, { [name]: limit });
    else {
      causes.push(
        `"${name}" ${
          kind ? `must be ${kind.example}` : `is none of ${Object.keys(KINDS).join(", ")}`
        }`,
      );
      isCautious ||= !kind || name === "never" || name in CAUTIOUS;
    }
  }
  const meanwhile = isCautious ? "no ignored or outside file is saved, and " : "";
  const problem = causes.length === 0
    ? undefined
    : new Failure(`Cannot read ${tildePath(path)}: ${causes[0]}`, {
      hint: `Correct the file; until then ${meanwhile}nothing is pruned`,
    });
  return { limits: { ...limits, ...isCautious && CAUTIOUS }, problem };
}
