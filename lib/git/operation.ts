// A merge, rebase, cherry-pick or revert in progress is a few files in `.git`.
import { Buffer } from "node:buffer";
import { dirname } from "node:path";
import { ifExists, isFolder, listNames, remove, walkFiles } from "../system/files.ts";

/** File names relative to the git folder, and their bytes. */
export type Operation = Record<string, string>;

const MARKERS = /^(rebase-merge|rebase-apply|sequencer|(MERGE|CHERRY_PICK|REVERT)_HEAD)$/;
/** Git can leave these behind, so alone they mean nothing. */
const COMPANIONS = /^(MERGE_(MSG|MODE|AUTOSTASH)|REBASE_HEAD)$/;
const NAMES_COMMITS = /^\w+_(HEAD|AUTOSTASH)$|\/(orig-head|onto|autostash|head)$/;

/** The operation in progress; empty if there is none. */
export function readOperation(gitDir: string): Operation {
  const names = operationNames(gitDir);
  if (!names.some((name) => MARKERS.test(name))) return {};
  const files = names.flatMap((name) =>
    isFolder(`${gitDir}/${name}`)
      ? Array.from(walkFiles(`${gitDir}/${name}`), ([path]) => `${name}/${path}`)
      : [name]
  );
  return Object.fromEntries(files.flatMap((file) => {
    const bytes = ifExists(() => Deno.readFileSync(`${gitDir}/${file}`));
    return bytes ? [[file, Buffer.from(bytes).toString("latin1")]] : [];
  }));
}

/** Makes `operation` the one in progress, or ends any if it is empty. */
export function writeOperation(gitDir: string, operation: Operation): void {
  for (const name of operationNames(gitDir)) remove(`${gitDir}/${name}`);
  for (const [file, bytes] of Object.entries(operation)) {
    Deno.mkdirSync(dirname(`${gitDir}/${file}`), { recursive: true });
    Deno.writeFileSync(`${gitDir}/${file}`, Buffer.from(bytes, "latin1"));
  }
}

/** The commits that continuing or aborting the operation needs. */
export function operationCommits(operation: Operation): string[] {
  return Object.entries(operation).filter(([file]) => NAMES_COMMITS.test(file))
    .flatMap(([, bytes]) => bytes.match(/^[0-9a-f]{40,64}$/gm) ?? []);
}

/** The branch that is being rebased, and where it stands until the rebase ends. */
export function rebasedBranch(operation: Operation): { branch: string; tip: string } | undefined {
  const read = (name: string) =>
    Buffer.from(
      operation[`rebase-merge/${name}`] ?? operation[`rebase-apply/${name}`] ?? "",
      "latin1",
    )
      .toString().trim();
  const branch = /^refs\/heads\/(.+)/.exec(read("head-name"))?.[1];
  if (branch) return { branch, tip: read("orig-head") };
}

/** What to call the operation; `undefined` if there is none. */
export function operationName(operation: Operation): string | undefined {
  const files = Object.keys(operation);
  if (files.length === 0) return;
  if (files.some((file) => file.startsWith("rebase-"))) return "rebase";
  if (files.includes("MERGE_HEAD")) return "merge";
  return files.includes("REVERT_HEAD") ? "revert" : "cherry-pick";
}

function operationNames(gitDir: string): string[] {
  return listNames(gitDir).filter((name) => MARKERS.test(name) || COMPANIONS.test(name));
}
