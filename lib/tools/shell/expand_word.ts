import type { Word, WordPart } from "unbash";
import { escapeGlob, expandGlob, unescapeGlob } from "./glob.ts";
import { UNKNOWN } from "./paths.ts";

/** What a word's meaning depends on. */
export interface Scope {
  directory: string;
  /** Those that the line has set. */
  variables: Map<string, string>;
  environment(name: string): string | undefined;
}

/** Marks where an unquoted variable falls into several words. */
const BREAK = "\x01";
const MAX_ALTERNATIVES = 1000;
const BRACES = /(?<!\\)\{((?:\\.|[^\\{},])*(?:,(?:\\.|[^\\{},])*)+|\d{1,9}\.\.\d{1,9})\}/s;

/** The arguments that a word becomes. What cannot be known is {@linkcode UNKNOWN}. */
export function expandWord(word: Word, scope: Scope): string[] {
  return expandBraces(patternOf(word, scope))
    .flatMap((pattern) => pattern.includes(BREAK) ? pattern.split(BREAK).filter(Boolean) : pattern)
    .flatMap((pattern) => expandGlob(expandTilde(pattern, scope), scope.directory));
}

/** The value that a word gives a variable: neither split nor matched against files. */
export function expandValue(word: Word, scope: Scope): string {
  return unescapeGlob(expandTilde(patternOf(word, scope), scope)).replaceAll(BREAK, " ");
}

/** A word as a glob pattern, with all that was quoted escaped. */
function patternOf({ parts, text }: Word, scope: Scope): string {
  return parts?.map((part) => patternOfPart(part, scope)).join("") ?? text.replaceAll("\\\n", "");
}

function patternOfPart(part: WordPart, scope: Scope): string {
  switch (part.type) {
    case "Literal":
    case "Glob":
      return part.text.replaceAll("\\\n", "");
    case "BraceExpansion":
      return part.parts
        ? `{${part.parts.map((inner) => patternOfPart(inner, scope)).join("")}}`
        : part.text;
    case "SingleQuoted":
    case "AnsiCQuoted":
      return escapeGlob(part.value);
    case "DoubleQuoted":
      return escapeGlob(part.parts.map((inner) => valueOf(inner, scope)).join(""));
    default:
      return valueOf(part, scope).replace(/[\\{},~]/g, "\\$&").replace(/\s+/g, BREAK);
  }
}

function valueOf(part: WordPart, scope: Scope): string {
  if (part.type === "Literal") return part.value;
  if (part.type === "SimpleExpansion") return lookUp(part.text.slice(1), scope) ?? UNKNOWN;
  if (part.type === "CommandExpansion" && /^(\$\(|`)pwd[)`]$/.test(part.text)) {
    return scope.directory;
  }
  if (part.type !== "ParameterExpansion" || part.prefix || part.index) return UNKNOWN;
  const { parameter, operation } = part;
  const value = lookUp(parameter, scope);
  if (!operation) return value ?? UNKNOWN;
  if (operation.type !== "Default" || operation.operator.endsWith("+")) return UNKNOWN;
  if (operation.operator.endsWith("?")) return value ?? UNKNOWN;
  return value || expandValue(operation.operand, scope);
}

function lookUp(name: string, { directory, variables, environment }: Scope): string | undefined {
  if (name === "PWD") return directory;
  return variables.get(name) ?? environment(name) ??
    (name === "HOME" ? environment("USERPROFILE") : undefined);
}

function expandTilde(pattern: string, scope: Scope): string {
  return pattern.replace(
    /^(\w+=)?~(?=\/|$)/,
    (_, name = "") => name + escapeGlob(lookUp("HOME", scope) ?? UNKNOWN),
  );
}

function expandBraces(pattern: string): string[] {
  const done: string[] = [];
  const pending = [pattern];
  while (pending.length > 0 && done.length < MAX_ALTERNATIVES) {
    const next = pending.pop()!;
    const match = BRACES.exec(next);
    if (!match) done.push(next);
    else {
      const filled = alternatives(match[1]!).map((text) => next.replace(BRACES, () => text));
      pending.push(...filled.reverse());
    }
  }
  return done;
}

function alternatives(list: string): string[] {
  if (list.includes(",")) return list.split(/(?<!\\),/);
  const [low = "", high = ""] = list.split("..").sort((a, b) => Number(a) - Number(b));
  const length = Math.min(Number(high) - Number(low) + 1, MAX_ALTERNATIVES);
  const width = /^0\d/.test(low) ? low.length : 0;
  return Array.from({ length }, (_, at) => String(Number(low) + at).padStart(width, "0"));
}
