import { displayPath, type GitPath } from "../git/git_path.ts";
import { operationName } from "../git/operation.ts";
import type { LineCounts } from "../store/patch.ts";
import {
  allChanges,
  type Change,
  displaySkips,
  fileOf,
  isFileChanged,
  isWork,
  type RepositorySnapshot,
  type Skip,
  type Snapshot,
} from "../snapshot/snapshot.ts";
import { count, listSome, oneLine } from "../system/text.ts";
import { bullets, code, section } from "./markdown.ts";

/** A snapshot with its line counts. */
export interface ChangeSummary {
  snapshot: Snapshot;
  lines: LineCounts;
}

const MOST = { files: 15, skipped: 5, nested: 3 };

/** The size of the change. */
export function totals({ snapshot, lines }: ChangeSummary) {
  const sum = (side: "added" | "removed") => lines.values().reduce((n, file) => n + file[side], 0);
  return {
    files: allChanges(snapshot).filter(([, change]) => isWork(change)).length,
    added: sum("added"),
    removed: sum("removed"),
    unpushed: snapshot.repositories.reduce((n, { history }) => n + (history?.unpushed ?? 0), 0),
  };
}

/** The section on branch, base and commits. */
export function gitSection({ repositories: [top, ...nested] }: Snapshot): string {
  if (!top.git) return section("Git", ["This folder has no git repository."]);
  const { newest = [], unpushed = 0 } = top.history ?? {};
  const busy = nested.filter(({ history, changes }) => history?.unpushed || changes.some(isWork));
  return section("Git", [
    describeHead(top),
    bullets(newest, unpushed - newest.length),
    ...busy.slice(0, MOST.nested)
      .map((part) => `Nested in ${code(displayPath(part.prefix))}: ${describeHead(part)}`),
  ]);
}

/** The section that lists the changed files: conflicts first, then the largest changes. */
export function filesSection(summary: ChangeSummary): string {
  const { snapshot, lines } = summary;
  const weight = ([path, { staged }]: [GitPath, Change]) =>
    staged?.[0]?.stage
      ? Number.MAX_SAFE_INTEGER
      : (lines.get(path)?.added ?? 0) + (lines.get(path)?.removed ?? 0);
  const changed = allChanges(snapshot).filter(([, change]) => isWork(change));
  if (changed.length === 0) return section("Changed files", ["None."]);
  if (changed.length > MOST.files) changed.sort((a, b) => weight(b) - weight(a));
  const shown = changed.slice(0, MOST.files).map(([path, change]) => {
    const counted = lines.get(path);
    const size = counted ? ` +${counted.added} -${counted.removed}` : "";
    return `${code(displayPath(path))}${size} (${describeChange(change)})`;
  });
  const rest = changed.slice(MOST.files);
  const folders = [...Map.groupBy(rest, ([path]) => /^([^/]*\/){0,2}/.exec(path)![0])]
    .sort((a, b) => b[1].length - a[1].length)
    .map(([folder, files]) => `${files.length} in ${code(displayPath(folder) || "./")}`);
  const { added, removed } = totals(summary);
  return section("Changed files", [
    `${count(changed.length, "file")} with uncommitted changes, +${added} -${removed}:`,
    bullets([...shown, rest.length > 0 && `… and ${rest.length} more: ${listSome(folders)}`]),
  ]);
}

/** The section on what was left out. */
export function skippedSection(title: string, skipped: Skip[]): string {
  const shown = displaySkips(skipped.slice(0, MOST.skipped))
    .map(({ path, reason }) => `${code(path)}: ${oneLine(reason, 160)}`);
  return section(title, [bullets(shown, skipped.length - shown.length)]);
}

function describeHead({ head, branch, history, operation }: RepositorySnapshot): string {
  const place = branch === null ? "Detached HEAD" : `Branch ${code(branch)}`;
  if (!head) return `${place}, with no commit yet.`;
  const base = history?.bases.find((base) => base !== head);
  const doing = operationName(operation);
  return [
    `${place} at ${head.slice(0, 10)}${
      base ? `, based on the remote's ${base.slice(0, 10)}` : ""
    }.`,
    doing && `A ${doing} is in progress.`,
    history?.unpushed ? `${count(history.unpushed, "unpushed commit")}.` : "No unpushed commits.",
  ].filter(Boolean).join(" ");
}

function describeChange(change: Change): string {
  const { base, staged, disk } = change;
  if (staged?.[0]?.stage) return "conflict";
  if (staged?.length === 0 && disk !== "absent") return "removed from the index, still on disk";
  const what = disk === "absent" ? "deleted" : base ? "modified" : "new";
  if (!staged) return what;
  const isWhole = disk === "unread" ||
    (isFileChanged(change) && staged[0]?.oid === fileOf(change)?.oid);
  return `${what}, ${isWhole ? "staged" : "partly staged"}`;
}
