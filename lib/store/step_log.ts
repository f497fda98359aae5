// A worktree's steps, as lines of JSON in small segments. A segment is named by the order of its
// first step, so a step is found by its name and the newest are read without touching the rest.
// A line that repeats an order adds fields to that step.
import type { Step } from "../snapshot/step.ts";
import { decode, encode, readRest, writeBytes } from "../system/bytes.ts";
import { ifExists, listNames, makePrivateFolder, readText, remove } from "../system/files.ts";
import { asObject, parseJson } from "../system/json.ts";
import { currentStamp, stampOf } from "../system/stamp.ts";
import { replaceFile } from "./replace_file.ts";

const SEGMENT_SIZE = 2 ** 17;
/** Enough for the lines of several steps. */
const TAIL_SIZE = 2 ** 14;

const MOST_PARSED = 4;

interface Segment {
  name: string;
  info: Deno.FileInfo;
}

/** Appending needs the store's shared lock, and rewriting its exclusive one. */
export class StepLog {
  /** One save asks for it several times. */
  #tail: { stamp?: string | undefined; steps: Step[] } = { steps: [] };
  /** Listing a long history costs more than the rest of a step. */
  #last: Segment | undefined;
  /** The few segments that were parsed last, by name and stamp. A command looks up many steps. */
  readonly #parsed = new Map<string, readonly Step[]>();

  constructor(private readonly folder: string) {}

  /** The names of the segments, oldest first. */
  segments(): string[] {
    return listNames(this.folder).filter((name) => /^\d{16}\.jsonl$/.test(name));
  }

  /** A segment's steps, oldest first, and the lines of it that cannot be read. */
  read(segment: string): { steps: Step[]; unread: string[] } {
    return parseSteps(this.#text(segment));
  }

  /** The steps up to an order, newest first. Segments that lack the text `holding` are passed over. */
  *newestFirst({ from = Infinity, holding = "" } = {}): Generator<Step> {
    for (const segment of this.segments().reverse()) {
      if (parseInt(segment) > from) continue;
      yield* this.#stepsHolding(segment, holding).filter(({ order }) => order <= from).reverse();
    }
  }

  /** The steps after an order, oldest first. */
  *after(order: number): Generator<Step> {
    const segments = this.segments();
    for (const segment of segments.slice(Math.max(0, indexOf(order, segments)))) {
      yield* this.read(segment).steps.filter((step) => step.order > order);
    }
  }

  /** The step with that order. */
  at(order: number): Step | undefined {
    const [step] = this.newestFirst({ from: order });
    if (step?.order === order) return step;
  }

  /** The last few steps, oldest first, for a save that cannot afford a whole segment. */
  tail(): Step[] {
    const last = this.#lastSegment();
    const stamp = last && stampOf(last.info);
    if (stamp !== this.#tail.stamp) {
      this.#tail = { stamp, steps: last ? parseSteps(this.#endOf(last)).steps : [] };
    }
    const { steps } = this.#tail;
    return steps.length > 0 ? [...steps] : this.newestFirst().take(1).toArray();
  }

  /** Adds a step, and returns once it is on disk. Hold the journal's lock, unless time has run out. */
  async append(step: Step): Promise<void> {
    const last = this.#lastSegment();
    if (!last) makePrivateFolder(this.folder);
    const hasRoom = last && last.info.size < SEGMENT_SIZE;
    using file = this.#appendTo(hasRoom ? last.name : segmentName(step), [step]);
    await file.syncData();
  }

  /** Adds fields to steps. */
  annotate(additions: (Partial<Step> & Pick<Step, "order">)[]): void {
    const segments = this.segments();
    for (const [at, lines] of Map.groupBy(additions, ({ order }) => indexOf(order, segments))) {
      if (at !== -1) this.#appendTo(segments[at]!, lines).close();
    }
  }

  /** Replaces a segment's lines, or with no steps removes it. */
  rewrite(segment: string, { steps, unread = [] }: { steps: Step[]; unread?: string[] }): void {
    if (steps.length === 0) return remove(`${this.folder}/${segment}`);
    const text = unread.join("\n") + formatLines(steps);
    replaceFile(`${this.folder}/${segment}`, text, { durable: true });
  }

  /** Puts steps, oldest first, before all that are there. */
  prepend(steps: Step[]): void {
    makePrivateFolder(this.folder);
    // Newest first, so that after a kill what is left to do is again older than all that is there.
    for (let end = steps.length; end > 0; end -= 200) {
      const some = steps.slice(Math.max(0, end - 200), end);
      this.rewrite(segmentName(some[0]!), { steps: some });
    }
  }

  /** A new one is begun only when the last is full, so an unchanged one with room is still the last. */
  #lastSegment(): Segment | undefined {
    const look = (name: string | undefined) => {
      const info = name && ifExists(() => Deno.statSync(`${this.folder}/${name}`));
      if (info) return { name, info };
    };
    const known = look(this.#last?.name);
    const isStillLast = known && known.info.size < SEGMENT_SIZE &&
      stampOf(known.info) === stampOf(this.#last!.info);
    return this.#last = isStillLast ? known : look(this.segments().at(-1));
  }

  #endOf({ name, info: { size } }: Segment): string {
    using file = ifExists(() => Deno.openSync(`${this.folder}/${name}`));
    file?.seekSync(Math.max(0, size - TAIL_SIZE), Deno.SeekMode.Start);
    return file ? decode(readRest(file, TAIL_SIZE)) : "";
  }

  #stepsHolding(segment: string, holding: string): readonly Step[] {
    const key = `${segment} ${currentStamp(`${this.folder}/${segment}`)}`;
    const known = holding ? undefined : this.#parsed.get(key);
    if (known) return known;
    const text = this.#text(segment);
    if (!text.includes(holding)) return [];
    if (this.#parsed.size >= MOST_PARSED) this.#parsed.clear();
    return this.#parsed.getOrInsertComputed(key, () => parseSteps(text).steps);
  }

  #text(segment: string): string {
    return readText(`${this.folder}/${segment}`) ?? "";
  }

  #appendTo(segment: string, records: object[]): Deno.FsFile {
    const path = `${this.folder}/${segment}`;
    const size = ifExists(() => Deno.statSync(path).size) ?? 0;
    const file = Deno.openSync(path, { append: true, create: true, mode: 0o600 });
    try {
      writeBytes(file, encode(formatLines(records)));
      return file;
    } catch (error) {
      // On a full disk, half a line would look like damage.
      file.close();
      Deno.truncateSync(path, size);
      throw error;
    }
  }
}

/** Each line starts with its line end, so a torn one cannot spoil the next. */
function formatLines(records: object[]): string {
  return records.map((record) => `\n${JSON.stringify(record)}`).join("");
}

function parseSteps(text: string): { steps: Step[]; unread: string[] } {
  const steps = new Map<unknown, Step>();
  const unread: string[] = [];
  for (const line of text.split("\n")) {
    if (line === "") continue;
    const record = asObject(parseJson(line));
    const known = steps.get(record?.order);
    if (isStep(record)) {
      // A save that ran out of time appends without the lock, and can repeat an order.
      while (steps.has(record.order)) record.order += 0.5;
      steps.set(record.order, record);
    } else if (known) Object.assign(known, record);
    else if (typeof record?.order !== "number" || "snapshot" in record || "id" in record) {
      unread.push(line);
    }
  }
  return { steps: [...steps.values()].sort((a, b) => a.order - b.order), unread };
}

/** Plain checks: this is on the hook's path, where a schema library would cost more than the save. */
function isStep(record: unknown): record is Step {
  const { order, id, snapshot, trigger, at, session } = record as Partial<Step> ?? {};
  return typeof order === "number" && /^[0-9a-f]{40}$/.test(`${snapshot}`) &&
    [id, trigger, session].every((text) => typeof text === "string") &&
    !Number.isNaN(Date.parse(at!));
}

function segmentName({ order }: Step): string {
  return `${String(Math.floor(order)).padStart(16, "0")}.jsonl`;
}

function indexOf(order: number, segments: string[]): number {
  return segments.findLastIndex((segment) => parseInt(segment) <= order);
}
