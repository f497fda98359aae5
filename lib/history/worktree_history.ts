import type { ObjectFormat } from "../git/repository.ts";
import { commonDirOf } from "../git/find_worktree.ts";
import type { Git } from "../git/git.ts";
import type { GrowingFiles } from "../restore/plan_types.ts";
import { locate, type RepositorySnapshot } from "../snapshot/snapshot.ts";
import type { Notes, Step } from "../snapshot/step.ts";
import type { Journal } from "../store/journal.ts";
import { type Limits, readLimits } from "../store/limits.ts";
import type { Store } from "../store/store.ts";
import { Transaction } from "../store/transaction.ts";
import { isFolder } from "../system/files.ts";

/** What the planning frameworks add. Nothing below them knows their names. */
export interface Extensions {
  /** The sections of a document on the work in a folder. */
  describe(directory: string): Promise<Pick<Notes, "context" | "incrementId">>;
  growing: GrowingFiles;
}

/** What every command on a worktree is given. */
export interface Context {
  store: Store;
  extensions: Extensions;
  /** Any folder of the worktree; typed paths start there. */
  directory: string;
  signal?: AbortSignal | undefined;
}

/** One worktree's history, held open so that nothing is dropped from it meanwhile. */
export class WorktreeHistory implements Disposable {
  readonly limits: Limits = readLimits().limits;
  /** Asked for once for each file. */
  readonly #commonDirs = new Map<string, string>();

  private constructor(
    readonly worktree: string,
    /** `undefined` until the first save. */
    public journal: Journal | undefined,
    readonly transaction: Transaction,
  ) {}

  /** Opens a worktree's history, and with `create` begins it if there is none. */
  static async open(
    { store, signal }: Pick<Context, "store" | "signal">,
    { worktree, create, lastResort }: { worktree: string; create?: boolean; lastResort?: string },
  ): Promise<WorktreeHistory> {
    // A sandbox may leave nothing but the worktree writable. A save never writes there.
    lastResort ??= !create && isFolder(worktree) ? worktree : undefined;
    // A prune must not remove the journal before the transaction holds the store.
    using _early = create ? await store.share() : undefined;
    const journal = await (create ? store.journal(worktree) : store.find(worktree));
    const pools = [store.pool(journal?.about?.pool ?? await store.poolNameFor(worktree))];
    return new WorktreeHistory(
      worktree,
      journal,
      await Transaction.begin(store, { pools, signal, lastResort }),
    );
  }

  get store(): Store {
    return this.transaction.store;
  }

  /** The steps, newest first. */
  steps(options?: { from?: number; holding?: string }): Generator<Step> {
    return this.journal?.log.newestFirst(options) ?? (function* () {})();
  }

  /** This worktree with another's steps, as a new clone carries on from a deleted one. It needs no closing. */
  continuing(journal: Journal): WorktreeHistory {
    this.alsoRead(journal);
    return new WorktreeHistory(this.worktree, journal, this.transaction);
  }

  /** Lets it read another worktree's checkpoints too. */
  alsoRead({ about }: Journal): void {
    if (about) this.transaction.alsoRead(this.store.pool(about.pool));
  }

  /** The git folders that may hold a repository's commits, even if the worktree is gone. */
  gitDirs({ prefix }: Pick<RepositorySnapshot, "prefix">): string[] {
    const remembered = prefix === "" ? this.journal?.about?.commonDir : undefined;
    const own = this.#commonDirs.getOrInsertComputed(locate(this.worktree, prefix), commonDirOf);
    return [...new Set([own, remembered ?? []].flat())];
  }

  /** The object folders of those. */
  objectFolders(part: Pick<RepositorySnapshot, "prefix">): string[] {
    return this.gitDirs(part).map((folder) => `${folder}/objects`);
  }

  /** A git that reads both what is saved of a repository and the repository itself. */
  reader(part: { prefix: string; format: ObjectFormat }): Git {
    return this.transaction.reader(part.format, this.objectFolders(part))
      .with({ env: { GIT_SHALLOW_FILE: `${this.gitDirs(part)[0]}/shallow` } });
  }

  [Symbol.dispose](): void {
    this.transaction[Symbol.dispose]();
  }
}
