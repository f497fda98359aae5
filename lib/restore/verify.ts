import { GitFailure } from "../git/git.ts";
import { asLines } from "../git/git_path.ts";
import { blobsOf, type RepositorySnapshot } from "../snapshot/snapshot.ts";
import { blobFile, packFiles, storePath } from "../store/store.ts";
import type { Workbench } from "../store/workbench.ts";
import { Failure } from "../system/failure.ts";
import { exists, remove } from "../system/files.ts";
import { count } from "../system/text.ts";

/** Hashes all saved content again, and fails if any is missing or not what was saved. */
export async function verifyContent(
  parts: RepositorySnapshot[],
  { id, bench }: { id: string; bench: Workbench },
): Promise<void> {
  const damaged = (cause: string) =>
    new Failure(`Cannot restore checkpoint ${id}: it is damaged (${cause}). Nothing was changed`, {
      hint:
        "Choose another from `specweave checkpoint list`, or name the files to restore after `--`",
    });
  for (const part of parts) {
    const blobs = new Map(
      blobsOf(part).values().map((oid) => [oid, storePath(blobFile(part.format, oid))]),
    );
    const packs = (part.history?.packs ?? []).map((name) =>
      packFiles(part.format, name).map((file) => storePath(file))
    );
    const missing = [...blobs.values(), ...packs.flatMap((files) => files.slice(0, 2))].filter((
      path,
    ) => !exists(path));
    if (missing.length > 0) throw damaged(`${count(missing.length, "stored file")} missing`);
    const git = bench.writer(part.format);
    // Later saves must not build on what is damaged, so it is withdrawn from the store.
    const check = async (run: Promise<unknown>, withdraw: (messages: string) => void) => {
      try {
        await run;
      } catch (error) {
        if (!(error instanceof GitFailure)) throw error;
        withdraw(error.stderr);
        throw damaged("its content has changed on disk");
      }
    };
    if (blobs.size > 0) {
      const args = ["rev-list", "--objects", "--verify-objects", "--quiet", "--stdin"];
      await check(git.run(args, { input: asLines(blobs.keys()) }), (messages) => {
        for (const [oid, path] of blobs) if (messages.includes(oid.slice(2))) remove(path);
      });
    }
    for (const [pack, , note] of packs) {
      await check(git.run(["verify-pack", pack!]), () => remove(note!));
    }
  }
}
