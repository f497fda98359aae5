import type { ChangeSummary } from "../document/changes.ts";
import type { Capture } from "../capture/capture.ts";
import { fileDifferences, type LineCounts, type Patch, preparePatch } from "../store/patch.ts";
import type { RepositorySnapshot } from "../snapshot/snapshot.ts";
import type { Workbench } from "../store/workbench.ts";

/** The patch from a repository's HEAD to its saved files. */
export function patchOf(
  part: RepositorySnapshot,
  { bench, commonDir }: { bench: Workbench; commonDir: string | undefined },
): Promise<Patch> {
  const objectFolders = commonDir ? [`${commonDir}/objects`] : [];
  return preparePatch(fileDifferences(part), { bench, format: part.format, objectFolders });
}

/** The top repository's patch at once, and the line counts of every repository once they are known. */
export async function describeCapture(
  { snapshot, repositories }: Capture,
  bench: Workbench,
): Promise<{ patch: Patch; summarise(): Promise<ChangeSummary> }> {
  const prepare = (part: RepositorySnapshot) =>
    patchOf(part, { bench, commonDir: repositories.get(part.prefix)?.commonDir });
  const patch = await prepare(snapshot.repositories[0]);
  return {
    patch,
    async summarise() {
      const lines: LineCounts = new Map();
      for (const part of snapshot.repositories) {
        const counts = await (part.prefix === "" ? patch : await prepare(part)).countLines();
        for (const [path, count] of counts) lines.set(part.prefix + path, count);
      }
      return { snapshot, lines };
    },
  };
}
