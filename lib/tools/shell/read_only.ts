// An allow-list: any syntax that is not named here means a save.
import type { Command, Redirection, SyntaxNode, Word, WordPart } from "unbash";
import { isReader } from "./readers.ts";

const HARMLESS_VARIABLES = /^(LC_ALL|LANG|NO_COLOR|TZ)=[\w./-]*$|^(GIT_)?PAGER=cat$/;

/** Whether a parsed line is made only of known readers with known flags. */
export function isReadOnly(node: SyntaxNode): boolean {
  switch (node.type) {
    case "Script":
      return !node.errors?.length && node.commands.every(isReadOnly);
    case "AndOr":
    case "Pipeline":
    case "CompoundList":
      return node.commands.every(isReadOnly);
    case "Statement":
      return isReadOnly(node.command);
    case "Subshell":
    case "BraceGroup":
      return isReadOnly(node.body);
    case "Redirected":
      return node.redirects.every(isHarmless) && isReadOnly(node.command);
    case "Command":
      return onlyReads(node);
    default:
      return false;
  }
}

function onlyReads({ name, prefix, args, redirects }: Command): boolean {
  const words = args.filter((arg) => arg.type === "Word");
  return name !== undefined && isPlain(name) &&
    prefix.every((item) => item.type !== "Assignment" || HARMLESS_VARIABLES.test(item.text)) &&
    redirects.every(isHarmless) &&
    words.length === args.length && words.every(isPlain) &&
    isReader(name.value, {
      args: words.map(({ value }) => value),
      hasHiddenFlags: words.some(mayExpandToFlag),
    });
}

function isHarmless(redirect: Redirection): boolean {
  if (redirect.descriptor?.type === "FileDescriptorVariable") return false;
  if (redirect.type === "HereDoc") return redirect.body.parts?.every(isPlainPart) ?? true;
  const { operator, target } = redirect;
  if (!target || !isPlain(target)) return false;
  if (operator === "<" || operator === "<<<") return true;
  return target.value === "/dev/null" || (operator.endsWith("&") && /^[012-]$/.test(target.value));
}

/** Whether a word holds no substitution of any kind. */
function isPlain({ parts }: Word): boolean {
  return parts?.every(isPlainPart) ?? true;
}

function isPlainPart(part: WordPart): boolean {
  if (part.type === "DoubleQuoted") return part.parts.every(isPlainPart);
  if (part.type === "Glob") return part.parts?.every(isPlainPart) ?? true;
  return part.type === "Literal" || part.type === "SingleQuoted";
}

/** `*` also matches a file named `-i`. */
function mayExpandToFlag({ parts, value }: Word): boolean {
  return /^[-*?[]/.test(value) && (parts?.some(({ type }) => type === "Glob") ?? false);
}
