import type { Item, Query, Source } from "./item.ts";

/** How many items are kept ready past the selected one: more than a tall terminal shows. */
const AHEAD = 60;

/** The items for one query and which is selected. More are loaded as the selection moves. */
export class ItemList<Result> implements AsyncDisposable {
  readonly items: Item<Result>[] = [];
  at = 0;
  isComplete = false;
  readonly #stop = new AbortController();
  readonly #rest: AsyncGenerator<Item<Result>>;
  #top = 0;
  #wanted: string | undefined;

  /** With `select`, the selection goes to the first item of that group. */
  constructor(
    source: Source<Result>,
    readonly query: Query,
    { select }: { select?: string | undefined } = {},
  ) {
    this.#wanted = select;
    this.#rest = source(query, this.#stop.signal);
  }

  get selected(): Item<Result> | undefined {
    return this.items[this.at];
  }

  /** Moves the selection, but not past either end. */
  move(by: number): void {
    this.at = Math.max(0, Math.min(this.items.length - 1, this.at + by));
  }

  /** Loads what is needed around the selection, and tells of each item and of the end. */
  async fill(onChange: () => void): Promise<void> {
    while (!this.isComplete && (this.#wanted || this.items.length < this.at + AHEAD)) {
      const { value, done } = await this.#rest.next();
      if (done) this.isComplete = true;
      else this.items.push(value);
      if (this.#wanted && value?.group === this.#wanted) {
        this.at = this.items.length - 1;
        this.#wanted = undefined;
      }
      onChange();
    }
  }

  /** The items to show where so many fit, scrolled no further than the selection needs. */
  visible(room: number): Item<Result>[] {
    this.#top = Math.min(this.at, Math.max(this.#top, this.at - room + 1));
    return this.items.slice(this.#top, this.#top + room);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#stop.abort();
    await this.#rest.return(undefined);
  }
}
