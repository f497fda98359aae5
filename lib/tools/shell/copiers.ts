// Programs that put sources at a destination, over whatever is there.
import { splitArguments } from "./arguments.ts";
import { entriesOf, lastName, leadsToFolder, overwritten, removed, resolvePath } from "./paths.ts";
import type { Destroyer, Run } from "./run.ts";

const VALUED = "-t -S --target-directory --suffix";
const RSYNC_VALUED = "-e -f --rsh --filter --exclude --include --exclude-from --include-from " +
  "--files-from --chmod --chown --backup-dir --link-dest";

/** `cp` and `install` only read their sources. */
export const copy: Destroyer = (run) => overwritten(run.directory, readOperands(run).landings);

/** `mv` takes its sources away too. */
export const move: Destroyer = (run) => {
  const { sources, landings } = readOperands(run);
  return removed(run.directory, [...sources, ...landings]);
};

/** `ln` replaces something only when forced. */
export const link: Destroyer = (run) => {
  const { has, landings } = readOperands(run);
  return has("-f", "--force") ? removed(run.directory, landings) : [];
};

/** With `--delete`, all of the folder that a source lands in is at stake. */
export const rsync: Destroyer = ({ args, directory }) => {
  const { flags, has, operands } = splitArguments(args, { valued: RSYNC_VALUED });
  const [sources, destination] = [operands.slice(0, -1), operands.at(-1) ?? ""];
  if (has("-n", "--dry-run") || sources.length === 0) return [];
  const deletes = flags.some(([name]) => name.startsWith("--del"));
  const taken = has("--remove-source-files") ? removed(directory, sources) : [];
  if (/^[^/]{2,}:/.test(destination)) {
    return deletes ? [...taken, { kind: "out-of-reach", what: "files on another machine" }] : taken;
  }
  const landings = sources.flatMap((source) => {
    if (!/(^|\/)\.?$/.test(source)) return landingsOf(source, { destination, directory });
    return deletes ? `${destination}/` : landingsOf(`${source}/.`, { destination, directory });
  });
  return [...taken, ...removed(directory, landings)];
};

function readOperands({ name, args, directory }: Run) {
  const valued = name === "install" ? `${VALUED} -m -o -g` : VALUED;
  const { has, values, operands } = splitArguments(args, { valued });
  const [folder] = values("-t", "--target-directory");
  const alone = name === "ln" && operands.length === 1 ? "." : undefined;
  const destination = folder ?? alone ?? operands.pop() ?? "";
  const isExact = has("-T", "--no-target-directory");
  const landings = isExact
    ? [destination]
    : operands.flatMap((source) => landingsOf(source, { destination, directory }));
  return { has, sources: operands, landings };
}

function landingsOf(
  source: string,
  { destination, directory }: { destination: string; directory: string },
): string[] {
  if (!leadsToFolder(resolvePath(directory, destination))) return [destination];
  const names = /^\.\.?$/.test(lastName(source))
    ? entriesOf(resolvePath(directory, source)).map(({ name }) => name)
    : [lastName(source)];
  return names.map((name) => `${destination}/${name}`);
}
