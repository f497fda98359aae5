import { GENERATED_FOLDERS } from "./generated.ts";
import { pathPattern } from "../system/path_pattern.ts";
import { homeDir, withSlashes } from "../system/home.ts";
import { displayPath, foldersOf, type GitPath, outside } from "../git/git_path.ts";
import { count } from "../system/text.ts";
import { formatSize } from "../system/units.ts";
import type { Limits } from "../store/limits.ts";
import type { Skip } from "../snapshot/snapshot.ts";

/** The reason for a path that the limits name under `never`. */
export const NEVER_SAVED = "listed under `never` in limits.json";

/** A generated folder under this share of the whole is not what broke the limit. */
const BULKY_SHARE = 0.05;

/** What one save may still take, shared by all its repositories. */
export class Budget {
  #bytes: number;
  #newFiles: number;
  readonly #never: (path: string) => boolean;

  constructor(readonly limits: Limits) {
    // A save's content and its diff must both fit in the store.
    this.#bytes = Math.min(limits.saveSize, Math.floor(limits.storeSize / 3));
    this.#newFiles = limits.newFiles;
    this.#never = pathPattern(
      limits.never.map((one) => one.replace(/^~(?=[\\/])/, () => withSlashes(homeDir()))),
    );
    this.tooMuch = `over the ${formatSize(this.#bytes)} limit for one save`;
  }

  /** The reason to give for what does not fit. */
  readonly tooMuch: string;

  /** Whether the limits forbid saving a path's content. */
  isNeverSaved(path: GitPath): boolean {
    return this.limits.never.length > 0 && this.#never(displayPath(path));
  }

  /** Takes `size` bytes, or says that they are not there. */
  take(size: number): boolean {
    if (size > this.#bytes) return false;
    this.#bytes -= size;
    return true;
  }

  /** Takes one file's bytes, or gives the reason why not. */
  refuseFile(size: number): string | undefined {
    if (size > this.limits.fileSize) return this.#tooLarge(size);
    if (!this.take(size)) return this.tooMuch;
  }

  /** The folders and files to pass over so that the number of new files fits. Takes nothing. */
  excessFiles(paths: GitPath[]): Skip[] {
    if (paths.length <= this.#newFiles) return [];
    const generated = bulkyGenerated(new Map(paths.map((path) => [path, 1])), this.#newFiles);
    const rest = paths.filter(outside(generated));
    const crowded = crowdedPaths(rest, { folder: "", excess: rest.length - this.#newFiles });
    const reason = `over the limit of ${count(this.limits.newFiles, "new file")} for one save`;
    return [...generated, ...crowded.paths].map((path) => ({ path, reason }));
  }

  /** Takes the files that fit, smallest first, and lists the rest. */
  takeFiles(sizes: Map<GitPath, number>, isNew: (path: GitPath) => boolean): Skip[] {
    if (
      sizes.values().every((size) => size <= this.limits.fileSize) && this.take(sum(sizes.values()))
    ) {
      this.#newFiles -= sum(sizes.keys().map((path) => Number(isNew(path))));
      return [];
    }
    const allowed = [...sizes].filter(([, size]) => size <= this.limits.fileSize);
    const newSizes = new Map(allowed.filter(([path]) => isNew(path)));
    const trackedBytes = sum(allowed.map(([, size]) => size)) - sum(newSizes.values());
    const generated = bulkyGenerated(newSizes, this.#bytes - trackedBytes);
    const skipped = generated.map((path) => ({ path, reason: this.tooMuch }));
    const wanted = outside(generated);
    for (const [path, size] of [...sizes].sort((a, b) => a[1] - b[1])) {
      if (isNew(path) && !wanted(path)) continue;
      const reason = this.refuseFile(size);
      if (reason) skipped.push({ path, reason });
      else if (isNew(path)) this.#newFiles--;
    }
    return skipped;
  }

  #tooLarge(size: number): string {
    return `${formatSize(size)}, over the ${formatSize(this.limits.fileSize)} limit for one file`;
  }
}

/** The heaviest generated folders, until what is left weighs no more than `limit`. */
function bulkyGenerated(weights: Map<GitPath, number>, limit: number): GitPath[] {
  let total = sum(weights.values());
  if (total <= limit) return [];
  const folders = new Map<GitPath, number>();
  for (const [path, weight] of weights) {
    const folder = foldersOf(path).find((f) => GENERATED_FOLDERS.has(f.split("/").at(-2)!));
    if (folder) folders.set(folder, (folders.get(folder) ?? 0) + weight);
  }
  const chosen: GitPath[] = [];
  for (const [folder, weight] of [...folders].sort((a, b) => b[1] - a[1])) {
    if (total <= limit || weight < total * BULKY_SHARE) break;
    chosen.push(folder);
    total -= weight;
  }
  return chosen;
}

/** Sheds `excess` of a folder's paths, going down to where most of them are. */
function crowdedPaths(
  paths: GitPath[],
  { folder, excess }: { folder: GitPath; excess: number },
): { paths: GitPath[]; shed: number } {
  const childOf = (path: GitPath) => path.slice(0, path.indexOf("/", folder.length) + 1) || folder;
  const groups = [...Map.groupBy(paths, childOf)].sort((a, b) => b[1].length - a[1].length);
  let chosen: GitPath[] = [];
  let shed = 0;
  for (const [child, inside] of groups) {
    if (shed >= excess) break;
    if (child === folder && folder !== "") return { paths: [folder], shed: paths.length };
    const loose = inside.slice(shed - excess);
    const part = child === folder
      ? { paths: loose, shed: loose.length }
      : inside.length > paths.length / 2
      ? crowdedPaths(inside, { folder: child, excess: excess - shed })
      : { paths: [child], shed: inside.length };
    chosen = chosen.concat(part.paths);
    shed += part.shed;
  }
  return { paths: chosen, shed };
}

function sum(numbers: Iterable<number>): number {
  return Iterator.from(numbers).reduce((total, number) => total + number, 0);
}
