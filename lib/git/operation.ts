// A merge, rebase, cherry-pick or revert in progress is a few files in `.git`.
import { fromByteString, toByteString } from "../system/bytes.ts";
import { ifExists, isFolder, listNames, remove, walkFiles } from "../system/files.ts";
import { parentOf } from "../system/home.ts";
import { refName } from "./git_path.ts";
import type { Repository } from "./repository.ts";

/** File names relative to the git folder, and their bytes. */
export type Operation = Record<string, string>;

const MARKERS = /^(rebase-merge|rebase-apply|sequencer|(MERGE|CHERRY_PICK|REVERT)_HEAD)$/;
/** Git can leave these behind, so alone they mean nothing. */
const COMPANIONS = /^(MERGE_(MSG|MODE|AUTOSTASH)|REBASE_HEAD)$/;
const NAMES_COMMITS = /^\w+_(HEAD|AUTOSTASH)$|\/(orig-head|onto|autostash|head)$/;
/** Under reftable these are in no file. */
const REFS = ["CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD", "MERGE_AUTOSTASH"];

/** The operation in progress; empty if there is none. */
export async function readOperation(repository: Repository): Promise<Operation> {
  const { gitDir, git } = repository;
  const names = operationNames(gitDir);
  const operation: Operation = {};
  // Every operation that can stop leaves at least a message.
  if (names.length > 0 && usesReftable(repository)) {
    const input = REFS.join("\n");
    const oids = await git.lines(["cat-file", "--batch-check=%(objectname)"], { input });
    oids.forEach((oid, at) => oid.endsWith(" missing") || (operation[REFS[at]!] = `${oid}\n`));
  }
  if (![...names, ...Object.keys(operation)].some((name) => MARKERS.test(name))) return {};
  const files = names.flatMap((name) =>
    isFolder(`${gitDir}/${name}`)
      ? Array.from(walkFiles(`${gitDir}/${name}`), ([path]) => `${name}/${path}`)
      : [name]
  );
  for (const file of files) {
    const bytes = ifExists(() => Deno.readFileSync(`${gitDir}/${file}`));
    if (bytes) operation[file] = toByteString(bytes);
  }
  return operation;
}

/** Makes `operation` the one in progress, or ends any if it is empty. */
export async function writeOperation(repository: Repository, operation: Operation): Promise<void> {
  const { gitDir, git } = repository;
  const refs = usesReftable(repository) ? REFS : [];
  for (const name of operationNames(gitDir)) remove(`${gitDir}/${name}`);
  for (const [file, bytes] of Object.entries(operation).filter(([file]) => !refs.includes(file))) {
    Deno.mkdirSync(parentOf(`${gitDir}/${file}`), { recursive: true });
    Deno.writeFileSync(`${gitDir}/${file}`, fromByteString(bytes));
  }
  const input = refs.map((ref) =>
    ref in operation ? `update ${ref} ${operation[ref]}` : `delete ${ref}\n`
  ).join("");
  if (input) await git.run(["update-ref", "--stdin"], { input, detached: true });
}

/** The commits that continuing or aborting the operation needs. */
export function operationCommits(operation: Operation): string[] {
  return Object.entries(operation).filter(([file]) => NAMES_COMMITS.test(file))
    .flatMap(([, bytes]) => bytes.match(/^[0-9a-f]{40,64}$/gm) ?? []);
}

/** The branch that is being rebased, and where it stands until the rebase ends. */
export function rebasedBranch(operation: Operation): { branch: string; tip: string } | undefined {
  const read = (name: string) =>
    refName(operation[`rebase-merge/${name}`] ?? operation[`rebase-apply/${name}`] ?? "").trim();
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

function usesReftable({ config }: Repository): boolean {
  return config["extensions.refstorage"] === "reftable";
}
