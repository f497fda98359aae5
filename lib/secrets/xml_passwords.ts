import type { Match, Rule } from "./rule.ts";
import { isPassword, isToken, looksRandom, REFERENCE } from "./values.ts";

/** A name that ends in what it holds, unlike `passwordLength`. */
const NAME = String
  .raw`[\w.:-]{0,64}?(?<name>pass(?:word|wd|phrase)|pwd|secret|token|(?:api|access|secret)[_.-]?key)`;
const CONTENT = String.raw`\s{0,64}(?:<!\[CDATA\[)?(?<secret>[^\s<]{1,512}?)(?:\]\]>)?\s{0,64}</`;
const QUOTED = String.raw`["'](?<secret>[^\s"'<>]{1,512})["']`;
const TAG = String.raw`<(?<tag>[\w.:-]{1,64})\s`;
const KEY = String.raw`\b(?:key|name)=["']${NAME}["']`;
/** These hold labels and translations under names such as `password`. */
const SHOWS_TEXT = /^(string|data|item|label|input|field|message|text|translation)$/i;

/** Passwords and keys in XML: as an element, an attribute, or a pair of key and value. */
export const XML_PASSWORDS: Rule[] = [
  `<${NAME}(?:\\s[^<>]{0,128})?>${CONTENT}`,
  `${TAG}(?:[^<>]{0,512}?\\s)?${NAME}=${QUOTED}`,
  `${TAG}[^<>]{0,256}?${KEY}[^<>]{0,256}?\\svalue=${QUOTED}`,
  `${TAG}[^<>]{0,256}?\\bvalue=${QUOTED}[^<>]{0,256}?${KEY}`,
  `${TAG}[^<>]{0,256}?${KEY}[^<>]{0,256}>(?:\\s{0,64}<value>)?${CONTENT}`,
  `<(?:key|name|param-name)>${NAME}</[\\w-]{3,10}>\\s{0,64}<(?:string|value|param-value)>${CONTENT}`,
  // NuGet keeps a key under the address of its feed.
  `<add\\s(?<=<apikeys>[^]{0,1024})key="https?:[^"]{1,256}"\\s{1,64}value=${QUOTED}`,
].map((source) => ({
  kind: "password",
  cues: ["</", "/>"],
  pattern: new RegExp(source, "dgi"),
  accepts,
}));

function accepts(match: Match): boolean {
  const { value, groups: { name = "token", tag = "" } } = match;
  // Maven's encrypted `{…}` counts as a reference too.
  if (REFERENCE.test(value) && !/^\$\d/.test(value)) return false;
  if (!/pass|pwd/i.test(name)) return isToken({ ...match, textKind: "code" });
  return isPassword(match) && (!SHOWS_TEXT.test(tag) || looksRandom(value, 8));
}
