// Edits to JSON text that can be taken back byte for byte. jsonc-parser's own `modify` reformats
// the lines around an edit, so only its parser is used.
import {
  createScanner,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { lineAt, lineEndOf } from "../../system/text.ts";

/** The way from the root to a value. */
export type JsonPath = (string | number)[];

/** A settings file that we cannot edit, with the line and the cause. */
export class SettingsError extends Error {
  constructor(cause: string, { text, offset }: { text: string; offset: number }) {
    super(`line ${lineAt(text, offset)}: ${cause}`);
  }
}

const CAUSES: Record<string, string> = {
  InvalidCommentToken: "a comment, for which the tool drops the whole file",
  PropertyNameExpected: "a quoted name is expected; is there a comma too many?",
  ValueExpected: "a value is expected; is there a comma too many?",
};

/** The tree of a JSON object. */
export function parseObject(text: string, { comments = true } = {}): Node {
  const errors: ParseError[] = [];
  // A space keeps the offsets.
  const root = parseTree(text.replace(/^\uFEFF/, " "), errors, { disallowComments: !comments });
  if (errors[0]) {
    const name = printParseErrorCode(errors[0].error);
    // A comma too many is only noticed at the next token, which can be lines later.
    const before = text.slice(0, errors[0].offset).trimEnd();
    const offset = /^[\]}]/.test(text.slice(errors[0].offset)) && before.endsWith(",")
      ? before.length - 1
      : errors[0].offset;
    throw new SettingsError(CAUSES[name] ?? name.replace(/\B[A-Z]/g, " $&").toLowerCase(), {
      text,
      offset,
    });
  }
  if (root?.type === "object") return root;
  throw new SettingsError("it is not a JSON object", { text, offset: root?.offset ?? 0 });
}

/** The value at a path. Of a repeated key the last counts, as it does for the tools. */
export function nodeAt(text: string, path: JsonPath): Node | undefined {
  return path.reduce<Node | undefined>(
    (node, step) =>
      typeof step === "number"
        ? node?.children?.[step]
        : node?.children?.findLast((child) =>
          child.type === "property" && child.children?.[0]?.value === step
        )?.children?.[1],
    parseObject(text),
  );
}

/** The text of a value as it is written. */
export function sourceOf(text: string, node: Node): string {
  return text.slice(node.offset, endOf(node));
}

/** Puts other text in the place of a value. */
export function replaceNode(
  text: string,
  { node, source }: { node: Node; source: string },
): string {
  return text.slice(0, node.offset) + source + text.slice(endOf(node));
}

/** Adds an item, or with `key` a property, to the end of a container, in the file's own style. */
export function appendTo(
  text: string,
  { container, key, value }: { container: Node; key?: string; value: unknown },
): string {
  const end = lineEndOf(text);
  const first = parseObject(text).children?.[0];
  const unit = first ? indentOf(text, first) : "  ";
  const last = container.children?.at(-1);
  const at = last ? afterComments(text, endOf(last)) : container.offset + 1;
  const outer = /^[ \t]*/.exec(text.slice(text.lastIndexOf(end.at(-1)!, container.offset) + 1))![0];
  // After a line comment the item needs a line of its own.
  const indent = last
    ? indentOf(text, last) ?? (text.slice(endOf(last), at).includes("//") ? outer : undefined)
    : unit === undefined
    ? undefined
    : outer + unit;
  const spaced = unit !== undefined || /": /.test(text);
  const name = key === undefined ? "" : `${JSON.stringify(key)}:${spaced ? " " : ""}`;
  const item = indent === undefined
    ? `${spaced && last ? " " : ""}${name}${JSON.stringify(value)}`
    : `\n${name}${JSON.stringify(value, null, unit)}`.replaceAll("\n", end + indent);
  if (last) {
    return `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}${item}${text.slice(at)}`;
  }
  const closing = indent === undefined || /[\r\n]/.test(sourceOf(text, container))
    ? ""
    : end + outer;
  return text.slice(0, at) + item + closing + text.slice(at);
}

/** Removes a value with its name, its comma and the space before it: the reverse of {@linkcode appendTo}. */
export function removeNode(text: string, value: Node): string {
  const node = value.parent?.type === "property" ? value.parent : value;
  const siblings = node.parent!.children!;
  const position = siblings.indexOf(node);
  const before = text.slice(0, node.offset).trimEnd();
  // The line end after a comment must stay if anything follows on our last line.
  const isCommentOpen = /\/\/[^\r\n]*$/.test(
    text.slice(position > 0 ? endOf(siblings[position - 1]!) : node.parent!.offset, before.length),
  );
  const lineEnd = before.length + /^[ \t]*/.exec(text.slice(before.length))![0].length;
  const start = !isCommentOpen
    ? before.length
    : /^,?[ \t]*[\r\n]/.test(text.slice(endOf(node)))
    ? lineEnd
    : node.offset;
  const cuts = [[start, endOf(node)]];
  const commaAfter = position < siblings.length - 1 ? node : siblings[position - 1];
  if (commaAfter) {
    const scanner = createScanner(text, true);
    scanner.setPosition(endOf(commaAfter));
    scanner.scan();
    cuts.push([scanner.getTokenOffset(), scanner.getTokenOffset() + 1]);
  }
  return cuts.sort((a, b) => b[0]! - a[0]!).reduce(
    (rest, [from, to]) => rest.slice(0, from) + rest.slice(to),
    text,
  );
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

/** The indentation of a node that starts its line. */
function indentOf(text: string, { offset }: Node): string | undefined {
  const space = text.slice(text.slice(0, offset).trimEnd().length, offset);
  return /[\r\n]([ \t]*)$/.exec(space)?.[1];
}

/** A comment on the same line belongs to the value before it. */
function afterComments(text: string, offset: number): number {
  return offset + /^(?:[ \t]*(?:\/\*[^]*?\*\/|\/\/[^\r\n]*))*/.exec(text.slice(offset))![0].length;
}
