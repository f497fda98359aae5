// `Buffer` would do all this, but loading it costs a third of what a save may take.

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();
const NON_ASCII = /[^\0-\x7f]/;
/** How many arguments one call can safely take. */
const CALL_SIZE = 8192;

/** A text's UTF-8 bytes. */
export function encode(text: string): Uint8Array<ArrayBuffer> {
  return encoder.encode(text);
}

/** UTF-8 bytes as text. */
export function decode(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/** Whether a text is the same as its UTF-8 bytes, one to a character. */
export function isAscii(text: string): boolean {
  return !NON_ASCII.test(text);
}

/** Bytes as a string with one character for each, so that any bytes survive. */
export function toByteString(bytes: Uint8Array): string {
  // Several times faster, and nearly always enough.
  const ascii = decode(bytes);
  if (isAscii(ascii)) return ascii;
  let text = "";
  for (let at = 0; at < bytes.length; at += CALL_SIZE) {
    text += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + CALL_SIZE));
  }
  return text;
}

/** The reverse of {@linkcode toByteString}. */
export function fromByteString(text: string): Uint8Array<ArrayBuffer> {
  if (isAscii(text)) return encode(text);
  // `Uint8Array.from` would first make a list with eight bytes for each.
  return new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
}

/** The chunks as one array. */
export function concat(chunks: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(chunks.reduce((size, { length }) => size + length, 0));
  let at = 0;
  for (const chunk of chunks) {
    whole.set(chunk, at);
    at += chunk.length;
  }
  return whole;
}

/** Writes all of the bytes. */
export function writeBytes(
  file: { writeSync(bytes: Uint8Array): number },
  bytes: Uint8Array,
): void {
  for (let done = 0; done < bytes.length;) done += file.writeSync(bytes.subarray(done));
}

/** A file's next `size` bytes, or as many as it has. Each chunk is overwritten by the next. */
export function* readChunks(file: Deno.FsFile, size: number): Generator<Uint8Array> {
  const buffer = new Uint8Array(Math.min(size, 2 ** 20));
  for (let left = size; left > 0;) {
    const length = file.readSync(buffer.subarray(0, Math.min(left, buffer.length)));
    if (!length) return;
    left -= length;
    yield buffer.subarray(0, length);
  }
}

/** What is left of an open file, up to `most` bytes. */
export function readRest(file: Deno.FsFile, most = Infinity): Uint8Array {
  return concat(Array.from(readChunks(file, most), (chunk) => chunk.slice()));
}

/** A text's UTF-8 bytes, without holding them all. Each chunk is overwritten by the next. */
export function* encodeChunks(text: string): Generator<Uint8Array> {
  const buffer = new Uint8Array(Math.min(3 * text.length, 2 ** 18));
  for (let at = 0; at < text.length;) {
    const { read, written } = encoder.encodeInto(text.slice(at, at + buffer.length + 1), buffer);
    at += read;
    yield buffer.subarray(0, written);
  }
}
