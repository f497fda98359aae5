import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../lib/system/failure.ts";
import { type Line, styled } from "../output.ts";
import { wrapped } from "./fit.ts";
import type { Item } from "./item.ts";

/** A key that is held down passes over items without starting git for each. */
const SETTLE = 40;

/** The selected item's preview, worked out in the background. */
export class PreviewPane implements AsyncDisposable {
  #item: Item<unknown> | undefined;
  #stop = new AbortController();
  #work = Promise.resolve();
  #lines: Line[] = [];
  #wrapped: { columns: number; rows: Line[] } | undefined;
  #top = 0;

  constructor(private readonly onChange: () => void) {}

  /** Turns to an item, and gives up on the one before. */
  show(item: Item<unknown> | undefined): void {
    if (item === this.#item) return;
    this.#item = item;
    this.#stop.abort();
    const { signal } = this.#stop = new AbortController();
    this.#set(item ? [styled("dim", "Comparing…")] : []);
    if (!item) return;
    this.#work = this.#work.then(async () => {
      const lines = await sleep(SETTLE, undefined, { signal }).then(() => item.preview(signal))
        .catch((error) => [styled("red", messageOf(error))]);
      if (signal.aborted) return;
      this.#set(lines);
      this.onChange();
    });
  }

  /** Scrolls by so many rows. */
  scroll(by: number): void {
    this.#top += by;
  }

  /** The rows to show in a pane of this size, and where in the whole they are if there are more. */
  view({ columns, rows: room }: { columns: number; rows: number }) {
    if (this.#wrapped?.columns !== columns) {
      this.#wrapped = { columns, rows: this.#lines.flatMap((line) => wrapped(line, columns)) };
    }
    const { rows } = this.#wrapped;
    const top = this.#top = Math.max(0, Math.min(this.#top, rows.length - room));
    return {
      rows: rows.slice(top, top + room),
      position: rows.length > room ? `${top + 1}-${top + room} of ${rows.length}` : "",
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#stop.abort();
    await this.#work;
  }

  #set(lines: Line[]): void {
    this.#lines = lines.filter((line) => line || line === "");
    this.#wrapped = undefined;
    this.#top = 0;
  }
}
