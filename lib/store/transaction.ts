import { blobIds, type Content, PackWriter } from "../git/pack_writer.ts";
import type { ObjectFormat } from "../git/repository.ts";
import { encode } from "../system/bytes.ts";
import { Failure } from "../system/failure.ts";
import { makePrivateFolder } from "../system/files.ts";
import { isInside } from "../system/home.ts";
import { noteSpentBuffers } from "../system/garbage.ts";
import { packsIn, type Pool } from "./pool.ts";
import { Scratch, type ScratchOptions } from "./scratch.ts";
import type { Store } from "./store.ts";

/** A pack's index has 32 bits for an offset. */
const MAX_PACK_SIZE = 2 ** 30;

/**
 * One operation's hold on the store. Nothing is dropped while it lasts, and what it adds stays in
 * its scratch folder until {@linkcode commit}, so a failure or a mere look leaves nothing behind.
 */
export class Transaction extends Scratch {
  /** The objects that the pool or this transaction is known to hold. */
  readonly stored = new Set<string>();
  /** The values of JSON blobs that have been written or read. */
  readonly values = new Map<string, unknown>();
  readonly #writers = new Map<ObjectFormat, PackWriter>();
  readonly #pending = new Map<ObjectFormat, string>();
  #hold: Disposable | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  /** Begins one that adds to the first of the pools. */
  static async begin(store: Store, options: ScratchOptions): Promise<Transaction> {
    const transaction = new Transaction(store, options);
    transaction.#hold = await store.share();
    return transaction;
  }

  /** The pool that it adds to. */
  get pool(): Pool {
    return this.options.pools[0]!;
  }

  /** Lets its readers see another pool too. */
  alsoRead(pool: Pool): void {
    if (!this.options.pools.some(({ name }) => name === pool.name)) this.options.pools.push(pool);
  }

  /** Adds an object unless it is stored already, and gives its id. Git sees it after a flush. */
  add(format: ObjectFormat, content: Content): Promise<string> {
    return this.#inTurn(async () => {
      const oid = await (await this.#writer(format)).add(content, (oid) => this.stored.has(oid));
      this.stored.add(oid);
      return oid;
    });
  }

  /** Adds blobs that are in memory, and gives their ids. Those that are stored begin no pack. */
  async addBlobs(format: ObjectFormat, blobs: Uint8Array[]): Promise<string[]> {
    const oids = await blobIds(blobs, format);
    await this.#inTurn(async () => {
      let writer;
      for (const [at, oid] of oids.entries()) {
        if (!this.stored.has(oid)) (writer ??= await this.#writer(format)).addBlob(blobs[at]!, oid);
        this.stored.add(oid);
      }
    });
    noteSpentBuffers(blobs.reduce((size, { length }) => size + length, 0));
    return oids;
  }

  /** The same for one. */
  async addBytes(format: ObjectFormat, bytes: Uint8Array): Promise<string> {
    return (await this.addBlobs(format, [bytes]))[0]!;
  }

  /** Adds a value as a blob of JSON. */
  async addJson(value: unknown): Promise<string> {
    const oid = await this.addBytes("sha1", encode(JSON.stringify(value)));
    this.values.set(oid, value);
    return oid;
  }

  /** Says that a value may be what a stored blob of JSON holds, which then need not be read. */
  async mayHold(value: unknown): Promise<void> {
    const [oid] = await blobIds([encode(JSON.stringify(value))], "sha1");
    this.values.set(oid!, value);
  }

  /** The object folder whose packs {@linkcode commit} takes. */
  pendingObjects(format: ObjectFormat): string {
    return this.#pending.getOrInsertComputed(format, () => {
      makePrivateFolder(`${this.#pendingPath(format)}/pack`);
      return this.#pendingPath(format);
    });
  }

  /** Includes what has been flushed. */
  override storedObjects(format: ObjectFormat): string[] {
    return [this.#pending.get(format) ?? [], super.storedObjects(format)].flat();
  }

  /** Lets git read all that has been added. */
  flush(): Promise<void> {
    return this.#inTurn(() => this.#finishPacks());
  }

  /** Moves all that has been added into the pool, has `record` point to it, and syncs both at once. */
  async commit(record: (bytes: number) => Promise<void> | void): Promise<void> {
    await this.flush();
    const packs = [...this.#pending].flatMap(([format, folder]) => packsIn(folder, format));
    if (packs.some(({ stem }) => !isInside(stem, this.store.path()))) {
      throw new Failure("Cannot write to the checkpoint store: it is full or read-only", {
        hint: "Make room in the home folder, or allow writing to ~/.specweave",
      });
    }
    const { synced } = this.pool.admit(packs);
    await Promise.all([synced, record(packs.reduce((bytes, { size }) => bytes + size, 0))]);
  }

  override [Symbol.dispose](): void {
    using _released = this.#hold;
    for (const writer of this.#writers.values()) writer[Symbol.dispose]();
    super[Symbol.dispose]();
  }

  #pendingPath(format: ObjectFormat): string {
    return `${this.folder}/${format}`;
  }

  async #writer(format: ObjectFormat): Promise<PackWriter> {
    if (this.#writers.get(format)?.size! > MAX_PACK_SIZE) await this.#finishPacks();
    return this.#writers.getOrInsertComputed(format, () => {
      const stem = `${this.pendingObjects(format)}/pack/new-${crypto.randomUUID()}`;
      return new PackWriter(stem, format);
    });
  }

  async #finishPacks(): Promise<void> {
    for (const [format, open] of this.#writers) {
      using writer = open;
      this.#writers.delete(format);
      await writer.finish();
    }
  }

  /** Nested repositories are read side by side, but a pack takes one object at a time. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }
}
