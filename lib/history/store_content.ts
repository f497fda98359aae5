import { contentFiles, folderSize, sizeOnDisk, storePath } from "../store/store.ts";
import { remove, walkFiles } from "../system/files.ts";
import { tryReadManifest } from "./manifest.ts";
import { folderOf, type Receipt } from "./receipt.ts";

/** The store's files, and how many checkpoints need each. Hold the store's lock exclusively. */
export class StoreContent {
  /** The bytes of all that is still needed. */
  size = 0;
  readonly #files = new Map<string, { size: number; users: number }>();

  /** Measures the store, and counts the given checkpoints as its users. */
  static async measure(receipts: Receipt[]): Promise<StoreContent> {
    const content = new StoreContent();
    for (const folder of ["blobs", "commits"]) {
      for (const [path, info] of walkFiles(storePath(folder))) {
        content.#files.set(`${folder}/${path}`, { size: sizeOnDisk(info), users: 0 });
      }
    }
    for (const receipt of receipts) await content.#count(receipt, 1);
    return content;
  }

  /** Stops counting a checkpoint. Its files must still be there. */
  release(receipt: Receipt): Promise<void> {
    return this.#count(receipt, -1);
  }

  /** Removes the files that nothing needs. */
  sweep(): void {
    for (const [name, { users }] of this.#files) if (users === 0) remove(storePath(name));
  }

  // Manifests are read again and not kept: together they can be as large as the store.
  async #count(receipt: Receipt, step: 1 | -1): Promise<void> {
    const manifest = await tryReadManifest(receipt);
    this.size += step * folderSize(folderOf(receipt));
    for (const name of new Set(manifest && contentFiles(manifest.snapshot))) {
      const file = this.#files.get(name);
      if (!file) continue;
      if (file.users === 0 || file.users + step === 0) this.size += step * file.size;
      file.users += step;
    }
  }
}
