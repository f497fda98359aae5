// Writes a git pack without starting git. Nothing is compressed: an agent is waiting, and a worker
// compacts the pack later.
import { concat, encode, readChunks, writeBytes } from "../system/bytes.ts";
import { digest, digestEach } from "../system/digest.ts";
import type { ObjectFormat } from "./repository.ts";

/** An object's content. The chunks are read once, and may reuse one buffer. */
export interface Content {
  type: keyof typeof TYPE_CODES;
  size: number;
  chunks: Iterable<Uint8Array>;
}

/** The content was shorter than its size said. */
export class ShortContent extends Error {}

const TYPE_CODES = { tree: 2, blob: 3 };
const HEADER_SIZE = 12;
const MAX_BLOCK = 0xffff;
const BUFFER_SIZE = 2 ** 18;

/** The ids that git gives some blobs. */
export function blobIds(blobs: Uint8Array[], algorithm: ObjectFormat): Promise<string[]> {
  return digestEach(blobs, {
    algorithm,
    heading: ({ length: size }) => hashedHeader({ type: "blob", size }),
  });
}

/** One pack and its index, at `stem` plus their endings. Add one object at a time. */
export class PackWriter implements Disposable {
  readonly #file: Deno.FsFile;
  readonly #offsets = new Map<string, number>();
  readonly #buffer = new Uint8Array(BUFFER_SIZE);
  #buffered = HEADER_SIZE;
  #written = 0;

  constructor(readonly stem: string, private readonly format: ObjectFormat) {
    const options = { read: true, write: true, createNew: true, mode: 0o600 };
    this.#file = Deno.openSync(`${stem}.pack`, options);
  }

  /** The bytes so far. */
  get size(): number {
    return this.#written + this.#buffered;
  }

  /** Adds an object, unless `isStored` says that it is elsewhere, and gives its id. */
  async add(content: Content, isStored = (_oid: string) => false): Promise<string> {
    const start = this.size;
    let isKept = false;
    try {
      const oid = await digest(this.#copy(content), { algorithm: this.format, size: content.size });
      isKept = !isStored(oid) && !this.#offsets.has(oid);
      if (isKept) this.#offsets.set(oid, start);
      return oid;
    } finally {
      if (!isKept) this.#rewind(start);
    }
  }

  /** Adds a blob whose id is known, and which the pack does not have. */
  addBlob(bytes: Uint8Array, oid: string): void {
    const start = this.size;
    try {
      this.#begin({ type: "blob", size: bytes.length });
      this.#end(this.#blocks(bytes, 1));
    } catch (error) {
      this.#rewind(start);
      throw error;
    }
    this.#offsets.set(oid, start);
  }

  /** Completes both files, and says whether there is any object in them. */
  async finish(): Promise<boolean> {
    if (this.#offsets.size === 0) return false;
    this.#flush();
    this.#file.seekSync(0, Deno.SeekMode.Start);
    writeBytes(this.#file, concat([encode("PACK"), words([2, this.#offsets.size])]));
    this.#file.seekSync(0, Deno.SeekMode.Start);
    const checksum = await this.#checksum(readChunks(this.#file, this.size), this.size);
    writeBytes(this.#file, checksum);
    const index = concat([this.#indexTables(), checksum]);
    const whole = concat([index, await this.#checksum([index], index.length)]);
    Deno.writeFileSync(`${this.stem}.idx`, whole, { mode: 0o600 });
    return true;
  }

  [Symbol.dispose](): void {
    this.#file.close();
  }

  /** Yields what git hashes for an object, while writing it. */
  *#copy(content: Content): Generator<Uint8Array> {
    yield encode(hashedHeader(content));
    this.#begin(content);
    let [adler, left] = [1, content.size];
    for (const chunk of content.chunks) {
      yield chunk;
      adler = this.#blocks(chunk, adler);
      left -= chunk.length;
    }
    if (left !== 0) throw new ShortContent();
    this.#end(adler);
  }

  /** An object is a header and a zlib stream of stored blocks, which ends in their checksum. */
  #begin({ type, size }: Omit<Content, "chunks">): void {
    this.#put(objectHeader(TYPE_CODES[type], size));
    this.#put([0x78, 0x01]);
  }

  #blocks(bytes: Uint8Array, adler: number): number {
    for (let at = 0; at < bytes.length; at += MAX_BLOCK) {
      const block = bytes.subarray(at, at + MAX_BLOCK);
      this.#put([0, block.length, block.length >> 8, ~block.length, ~block.length >> 8]);
      this.#put(block);
    }
    return adler32(bytes, adler);
  }

  #end(adler: number): void {
    this.#put([1, 0, 0, 0xff, 0xff, adler >> 24, adler >> 16, adler >> 8, adler]);
  }

  #put(bytes: ArrayLike<number>): void {
    if (this.#buffered + bytes.length > BUFFER_SIZE) this.#flush();
    this.#buffer.set(bytes, this.#buffered);
    this.#buffered += bytes.length;
  }

  #flush(): void {
    writeBytes(this.#file, this.#buffer.subarray(0, this.#buffered));
    [this.#written, this.#buffered] = [this.size, 0];
  }

  #rewind(size: number): void {
    if (size < this.#written) {
      this.#file.truncateSync(size);
      this.#written = this.#file.seekSync(size, Deno.SeekMode.Start);
    }
    this.#buffered = size - this.#written;
  }

  /** Version 1 of the index, which unlike version 2 needs no checksum for each object. */
  #indexTables(): Uint8Array {
    const oids = [...this.#offsets.keys()].sort();
    const upTo = new Array<number>(256).fill(0);
    for (const oid of oids) upTo[parseInt(oid.slice(0, 2), 16)]!++;
    for (let byte = 1; byte < 256; byte++) upTo[byte]! += upTo[byte - 1]!;
    const rows = oids.map((oid) => this.#offsets.get(oid)!.toString(16).padStart(8, "0") + oid);
    return concat([words(upTo), Uint8Array.fromHex(rows.join(""))]);
  }

  async #checksum(chunks: Iterable<Uint8Array>, size: number): Promise<Uint8Array> {
    return Uint8Array.fromHex(await digest(chunks, { algorithm: this.format, size }));
  }
}

function hashedHeader({ type, size }: Omit<Content, "chunks">): string {
  return `${type} ${size}\0`;
}

/** The type in three bits, and the size in four and then seven at a time. */
function objectHeader(type: number, size: number): number[] {
  const bytes = [type << 4 | size % 16];
  for (size = Math.floor(size / 16); size > 0; size = Math.floor(size / 128)) {
    bytes[bytes.length - 1]! |= 0x80;
    bytes.push(size % 128);
  }
  return bytes;
}

function words(numbers: number[]): Uint8Array {
  const view = new DataView(new ArrayBuffer(numbers.length * 4));
  numbers.forEach((number, at) => view.setUint32(at * 4, number));
  return new Uint8Array(view.buffer);
}

function adler32(bytes: Uint8Array, previous: number): number {
  let [low, high] = [previous & 0xffff, previous >>> 16];
  for (let at = 0; at < bytes.length; low %= 65521, high %= 65521) {
    // So many bytes cannot take the sums past 31 bits.
    for (const end = Math.min(at + 3800, bytes.length); at < end; at++) {
      low = low + bytes[at]! | 0;
      high = high + low | 0;
    }
  }
  return high << 16 | low;
}
