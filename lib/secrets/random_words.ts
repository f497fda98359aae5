import type { Secret } from "./secret.ts";
import { VENDOR_KEY } from "./vendor_cues.ts";

const LONG_WORD = /[\w+/=.-]{20,}/g;
const ID =
  /\b(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{64}|[\da-f]{40}|[\da-f]{7,16})\b/g;
/** Of 100 characters of a key about 45 change between digit, lower and upper case; of a name, 15. */
const LEAST_CHANGES = 0.28;

/** Finds long words that could be keys. Paths, names, commit ids and UUIDs are not among them. */
export function findRandomWords(text: string): Secret[] {
  const secrets: Secret[] = [];
  for (const { 0: word, index } of text.matchAll(LONG_WORD)) {
    // Most long words are paths of short names, or have neither a digit nor a capital.
    if (!/[\dA-Z]/.test(word) || !/[^/._-]{10}/.test(word)) continue;
    const hide = (at: number, { length }: string) =>
      secrets.push({ kind: "key", start: index + at, end: index + at + length });
    for (const { 0: key, index: at } of word.matchAll(VENDOR_KEY)) {
      if (!/[a-z]/i.test(word[at - 1] ?? "") && /[A-Za-z\d]{16}/.test(key)) hide(at, key);
    }
    for (const { 0: run, index: at } of word.matchAll(/[\w+/-]{20,}=*/g)) {
      // Base64 has slashes too.
      if (changesOften(run)) hide(at, run);
      for (const { 0: name, index: within } of run.matchAll(/[^/]{20,}/g)) {
        if (changesOften(name) || hasManyNumbers(name)) hide(at + within, name);
      }
    }
  }
  return secrets;
}

/** A name seldom has three numbers in one unbroken stretch. */
function hasManyNumbers(word: string): boolean {
  const stretches = word.replace(ID, "").match(/[A-Za-z\d]{20,}/g) ?? [];
  return stretches.some((stretch) => stretch.split(/\d+/).length > 3);
}

function changesOften(word: string): boolean {
  const rest = word.replace(ID, "");
  // A capital that starts a word is no change.
  const changes = rest.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d|[a-z](?![a-z]))|\d(?=[A-Za-z])/g);
  return rest.length >= 20 && (changes?.length ?? 0) >= LEAST_CHANGES * rest.length;
}
