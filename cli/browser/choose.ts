import { Failure } from "../../lib/system/failure.ts";
import { cancelled, interruptible } from "../terminal.ts";
import { writeAll } from "../write_all.ts";
import { frame, screenSize, type View } from "./frame.ts";
import type { Query, Source } from "./item.ts";
import { ItemList } from "./item_list.ts";
import { PreviewPane } from "./preview_pane.ts";
import { takeScreen } from "./screen.ts";

type Options = Pick<View, "title" | "details">;

/** Shows a list beside a preview, on the whole screen, until an action is chosen. Leaving is a failure. */
export function choose<Result>(source: Source<Result>, options: Options): Promise<Result> {
  if (Deno.env.get("TERM") === "dumb") {
    throw new Failure("Cannot show the list to choose from: this terminal cannot move its cursor", {
      hint: "Find the id with `specweave list`, and name it",
    });
  }
  return interruptible(async (signal) => {
    await using chooser = new Chooser(source, options);
    using _screen = takeScreen({
      onKey: (key) => chooser.press(key),
      onResize: () => chooser.redraw(),
    });
    signal.addEventListener("abort", () => chooser.press("^C"));
    chooser.update();
    return await chooser.outcome.promise;
  });
}

class Chooser<Result> implements AsyncDisposable {
  readonly outcome = Promise.withResolvers<Result>();
  readonly #pane = new PreviewPane(() => this.redraw());
  #list: ItemList<Result>;
  #isWide = false;
  #isClosed = false;
  #drawing: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly source: Source<Result>, private readonly options: Options) {
    this.#list = new ItemList(source, { filter: "", isExpanded: false });
  }

  press(key: string): void {
    const action = this.#list.selected?.actions.find((action) =>
      action.key.split(" or ").includes(key)
    );
    if (action) return this.outcome.resolve(action.result);
    const characters = [...this.#list.query.filter];
    const page = screenSize().paneRows - 1;
    const leave = () => this.outcome.reject(cancelled());
    const keys: Record<string, () => void> = {
      "Escape": leave,
      "^C": leave,
      "Up": () => this.#list.move(-1),
      "Down": () => this.#list.move(1),
      "Home": () => this.#list.move(-Infinity),
      "End": () => this.#list.move(Infinity),
      "Right": () => this.#ask({ isExpanded: true }),
      "Left": () => this.#ask({ isExpanded: false }),
      "Pageup": () => this.#pane.scroll(-page),
      "Pagedown": () => this.#pane.scroll(page),
      "Shift-Up": () => this.#pane.scroll(-1),
      "Shift-Down": () => this.#pane.scroll(1),
      "Tab": () => this.#isWide = !this.#isWide,
      "Backspace": () => this.#ask({ filter: characters.slice(0, -1).join("") }),
      "^U": () => this.#ask({ filter: "" }),
    };
    if ([...key].length === 1) this.#ask({ filter: characters.join("") + key });
    else keys[key]?.();
    this.update();
  }

  /** Loads what the selection now needs, and draws. */
  update(): void {
    this.#list.fill(() => this.redraw()).catch(this.outcome.reject);
    this.redraw();
  }

  /** Draws soon, once for any number of changes. */
  redraw(): void {
    if (this.#isClosed) return;
    this.#drawing ??= setTimeout(() => {
      this.#drawing = undefined;
      this.#pane.show(this.#list.selected);
      const view = { ...this.options, list: this.#list, pane: this.#pane, isWide: this.#isWide };
      try {
        writeAll(Deno.stderr, frame(view));
      } catch (error) {
        this.outcome.reject(error);
      }
    });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#drawing);
    await Promise.all([this.#pane[Symbol.asyncDispose](), this.#list[Symbol.asyncDispose]()]);
  }

  #ask(change: Partial<Query>): void {
    const old = this.#list;
    const query = { ...old.query, ...change };
    if (query.filter === old.query.filter && query.isExpanded === old.query.isExpanded) return;
    this.#list = new ItemList(this.source, query, {
      select: query.filter === old.query.filter ? old.selected?.group : undefined,
    });
    old[Symbol.asyncDispose]().catch(this.outcome.reject);
  }
}
