import { openContext } from "../../lib/frameworks/open_context.ts";
import { listHistory, type ListOptions, listReceipts } from "../../lib/history/list_worktrees.ts";
import { parseDuration } from "../../lib/system/units.ts";
import { DIALECTS } from "../../lib/tools/dialects.ts";
import { defineCommand, usageError } from "../command.ts";
import { hintLine, lineWidth, printJsonArray } from "../output.ts";
import { listingLines } from "../views/history.ts";

const DEFAULT_LIMIT = 20;

export default defineCommand({
  summary: "Show the history: turns, edits, and what was lost",
  arguments: "[-- PATH...]",
  details:
    `Newest first. Each row's id is the checkpoint just after that change. Under a turn stand the steps
    that lost something. With paths, only what changed those. --json gives a receipt for each checkpoint.`,
  flags: {
    number: {
      short: "n",
      value: "N",
      help: `Show this many; ${DEFAULT_LIMIT} unless given, and all with --json or 0`,
    },
    steps: { help: "Show every step under its turn" },
    lost: { help: "Only the steps that lost something" },
    since: { value: "TIME", help: "Only since then: 2h, 14:30, yesterday or 2027-01-31" },
    tool: { value: "NAME", help: "Only one tool's work, or with `you` your own" },
    grep: { value: "TEXT", help: "Only the steps that added or removed this text" },
    all: { help: "List every worktree, deleted ones too" },
  },
  example: "--lost --since 2h",
  async run({ flags, paths, directory }) {
    const { all, lost, grep } = flags;
    const limit = limitOf(flags.number ?? String(flags.json ? 0 : DEFAULT_LIMIT));
    const options: ListOptions = {
      all,
      lost,
      grep: grep || undefined,
      paths,
      limit,
      since: timeOf(flags.since),
      tool: toolOf(flags.tool),
    };
    const context = await openContext({ directory });
    if (flags.json) return await printJsonArray(listReceipts(context, options));
    const listings = await listHistory(context, options);
    const isFiltered = Boolean(lost || grep || paths.length || flags.since || flags.tool);
    const steps = flags.steps || Boolean(grep) || paths.length > 0;
    const hasLoss = listings.some(({ entries, lostWithIt }) =>
      lostWithIt || entries.some(({ steps }) => steps.some(({ lost, isBack }) => lost && !isBack))
    );
    const isEmpty = listings.every(({ entries, lostWithIt }) =>
      entries.length === 0 && !lostWithIt
    );
    const nothing = isFiltered
      ? "Nothing in the history matches."
      : `Nothing has been changed or saved${all ? "" : " in this worktree"} yet.`;
    return {
      json: null,
      lines: isEmpty
        ? [nothing]
        : await listingLines(listings, { steps, width: lineWidth(), namesFirst: all }),
      isLong: true,
      messages: [
        isEmpty && !isFiltered &&
        hintLine(
          all ? "Save one with `specweave save`" : "See other folders' with `specweave list --all`",
        ),
        listings.some(({ hasMore }) => hasMore) && hintLine("There is more: add -n 100"),
        hasLoss && hintLine("Bring lost work back with `specweave recover [ID]`"),
        !isEmpty && !hasLoss &&
        hintLine(
          "See a change with `specweave diff --turn ID`; take it back with `specweave undo`",
        ),
      ],
    };
  },
});

function limitOf(typed: string): number | undefined {
  if (!/^\d+$/.test(typed)) {
    throw usageError(`-n cannot be "${typed}"`, "Give a whole number, or 0 for all");
  }
  return Number(typed) || undefined;
}

function toolOf(typed: string | undefined): string | undefined {
  const names = [...DIALECTS.map(({ name }) => name), "you"];
  if (typed === undefined || names.includes(typed.toLowerCase())) return typed?.toLowerCase();
  throw usageError(`--tool cannot be "${typed}"`, `Choose one of ${names.join(", ")}`);
}

function timeOf(typed: string | undefined): Date | undefined {
  if (typed === undefined) return;
  const text = typed.trim().toLowerCase().replace(/\s+ago$/, "");
  const ago = parseDuration(text);
  if (ago !== undefined) return new Date(Date.now() - ago);
  const [, day, hours = "0", minutes = "0"] =
    /^(today|yesterday|\d{4}-\d\d-\d\d)?[ t]?(?:(\d\d?):(\d\d))?$/.exec(text) ?? [];
  const isPlain = day !== undefined || /^\d\d?:\d\d$/.test(text);
  // A date alone would be read as UTC, and `01/02` differently in each country.
  const time = new Date(
    !isPlain
      ? /^\d{4}-/.test(text) ? typed : NaN
      : /^\d/.test(day ?? "")
      ? `${day}T00:00`
      : Date.now(),
  );
  if (isPlain) time.setHours(Number(hours) - (day === "yesterday" ? 24 : 0), Number(minutes), 0, 0);
  if (!Number.isNaN(time.getTime())) return time;
  throw usageError(
    `--since cannot be "${typed}"`,
    "Give a time such as 2h, 14:30, yesterday or 2027-01-31",
  );
}
