import { proseLines } from "../../system/markdown_lines.ts";

/** A task as its file describes it. */
export interface TaskDefinition {
  id: string;
  title: string;
  criteria: string[];
  files: string[];
  test: string | undefined;
  dependencies: string[];
  /** Counts only while the ledger says nothing of the task. */
  stateInFile: "open" | "done" | "skipped";
}

/** An acceptance criterion. */
export interface Criterion {
  id: string;
  text: string;
  ticked: boolean;
}

const HEADING = /^\s{0,3}###\s*\**(T-\d{2,}[a-z]?)(?![\w.-])\**:?\s*(.*)/i;
const FIELD =
  /(?:^[-*+]?\s*|\|\s*)\**(AC|ACs|Satisfies ACs?|Files|Files Affected|Test|Dependencies|Depends on|Status)\**\s*:\**/gi;
const CRITERION = /^\s*[-*+]\s+(?:\[([ x])\]\s*)?\**(AC-[\w-]*\w)\**\s*[:–—-]?\**\s*(.*)/i;

/** The tasks of a `tasks.md` or `spec.md` in order, and the headings that only look like one. */
export function parseTasks(text: string): { tasks: TaskDefinition[]; warnings: string[] } {
  const tasks = new Map<string, TaskDefinition>();
  const warnings: string[] = [];
  let task: TaskDefinition | undefined;
  let inFileList = false;
  for (const [index, line] of proseLines(text).entries()) {
    if (/^\s{0,3}#{1,3}(?!#)(\s|T-)/i.test(line)) {
      const [, typed, title = ""] = HEADING.exec(line) ?? [];
      const id = typed && `T${typed.slice(1)}`;
      const isNew = id !== undefined && !tasks.has(taskKey(id));
      task = isNew
        ? {
          id,
          title: title.replace(/\*{1,3}$/, ""),
          criteria: [],
          files: [],
          test: undefined,
          dependencies: [],
          stateInFile: "open",
        }
        : undefined;
      if (task) tasks.set(taskKey(task.id), task);
      else if (/^\s*###\s*T-/i.test(line)) {
        warnings.push(
          `line ${index + 1}: ${
            id
              ? `${id} is there twice`
              : "a task id is T-, two or more digits and at most one letter"
          }`,
        );
      }
      inFileList = false;
    } else if (task && line.trim()) {
      const listed: string | undefined = inFileList
        ? /^\s*[-*+]\s+`([^`]+)`/.exec(line)?.[1]
        : undefined;
      if (listed) task.files.push(normalFile(listed));
      else inFileList = readFields(line.trim(), task);
    }
  }
  const order = (id: string) =>
    id.slice(2).toLowerCase().replace(/\d+/, (n) => n.padStart(12, "0"));
  return {
    tasks: [...tasks.values()].sort((a, b) => order(a.id) < order(b.id) ? -1 : 1),
    warnings,
  };
}

/** The criteria of a `spec.md`. */
export function parseCriteria(text: string): Criterion[] {
  const criteria = new Map<string, Criterion>();
  for (const line of proseLines(text)) {
    const [, box, typed, text = ""] = CRITERION.exec(line) ?? [];
    const id = typed?.toUpperCase();
    if (id && !criteria.has(id)) criteria.set(id, { id, text, ticked: box?.toLowerCase() === "x" });
  }
  return [...criteria.values()];
}

/** What `1`, `t1` and `T-001` have in common. */
export function taskKey(id: string): string {
  return id.trim().toLowerCase().replace(/^t?-?0*(?=\d)/, "");
}

/** Reads one line into a task, and says whether a list of files may follow. */
function readFields(line: string, task: TaskDefinition): boolean {
  if (/^[-*+]\s+\[x\]\s+done\b/i.test(line)) task.stateInFile = "done";
  if (/^[-*+]\s+\[-\]\s+skipped\b/i.test(line)) task.stateInFile = "skipped";
  for (const { 0: label, 1: field, index } of line.matchAll(FIELD)) {
    const name = field!.toLowerCase();
    const rest = line.slice(index + label.length).trim();
    const value = rest.split("|")[0]!.trim();
    const items = value.split(",").map(unquoted).filter((item) => item && item !== "-");
    if (name === "test") {
      task.test = /^-?$/.test(unquoted(rest)) ? undefined : unquoted(rest);
      break;
    } else if (name.startsWith("files")) {
      task.files.push(...items.map(normalFile));
      if (rest === "") return true;
    } else if (name.startsWith("depend")) {
      task.dependencies.push(...value.match(/T-\d+[a-z]?/gi) ?? []);
    } else if (name !== "status") {
      task.criteria.push(...value.toUpperCase().match(/AC-[\w-]*\w/g) ?? []);
    } else if (/^\[x\]/i.test(value)) task.stateInFile = "done";
    else if (/^\[.?\]\s*(cancell?ed|skipped)/i.test(value)) task.stateInFile = "skipped";
  }
  return false;
}

function unquoted(value: string): string {
  return value.trim().replace(/^`([^`]*)`$/, "$1");
}

function normalFile(path: string): string {
  return path.replaceAll("\\", "/").replace(/^(\.\/)+/, "");
}
