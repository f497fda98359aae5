import { getNodeValue, type Node, stripComments } from "jsonc-parser";
import type { JsonObject } from "../../system/json.ts";
import {
  appendTo,
  type JsonPath,
  nodeAt,
  parseObject,
  removeNode,
  replaceNode,
  SettingsError,
  sourceOf,
} from "./json_text.ts";

/** By path, the text of what was there before us: empty containers, and values that we replaced. */
export type Originals = Record<string, string>;

const WHOLE_FILE = "file";

/** A settings file being edited. It notes in `originals` what it needs to put things back. */
export class SettingsText {
  #text: string;

  /** `blank` stands in for a file that is missing or has no JSON yet. */
  constructor(
    private readonly found: string | undefined,
    private readonly options: {
      originals: Originals;
      comments?: boolean | undefined;
      blank?: string | undefined;
    },
  ) {
    const hasJson = stripComments(found ?? "").trim() !== "";
    const lead = found?.trim() && !/[\r\n]$/.test(found) ? "\n" : "";
    this.#text = hasJson ? found! : (found ?? "") + lead + (options.blank ?? "{}\n");
    if (!hasJson && found !== undefined) options.originals[WHOLE_FILE] = found;
    parseObject(this.#text, { comments: options.comments ?? false });
  }

  /** The text as edited. */
  get text(): string {
    return this.#text;
  }

  /** The text once our parts are out: the original blank, or `undefined` for a file that we made. */
  textAfterRemoval({ isOurs }: { isOurs: boolean }): string | undefined {
    const { originals, blank = "{}" } = this.options;
    const squeezed = (text: string) => text.replace(/\s/g, "");
    if (squeezed(this.#text) !== squeezed((originals[WHOLE_FILE] ?? "") + blank)) return this.#text;
    return originals[WHOLE_FILE] ?? (isOurs || this.found === undefined ? undefined : this.#text);
  }

  /** The value at a path. */
  get(path: JsonPath): unknown {
    const node = nodeAt(this.#text, path);
    return node && getNodeValue(node);
  }

  /** The whole content. */
  get settings(): JsonObject {
    return this.get([]) as JsonObject;
  }

  /** Fails, naming the line, if the path holds anything but the given type. */
  expect(path: JsonPath, type: "object" | "array"): void {
    const node = nodeAt(this.#text, path);
    if (!node || node.type === type) return;
    throw new SettingsError(`"${path.join(".")}" is not an ${type}`, {
      text: this.#text,
      offset: node.offset,
    });
  }

  /** Adds a property, making the objects on its way. */
  add(path: JsonPath, value: unknown): void {
    const [parent, key] = [path.slice(0, -1), String(path.at(-1))];
    if (nodeAt(this.#text, parent)) this.#append(parent, { key, value });
    else this.add(parent, { [key]: value });
  }

  /** Adds an item to a list, making the list if need be. */
  push(path: string[], value: unknown): void {
    if (nodeAt(this.#text, path)) this.#append(path, { value });
    else this.add(path, [value]);
  }

  /** Replaces a value; with `remember`, {@linkcode putBack} can later restore its very text. */
  replace(path: JsonPath, value: unknown, { remember = false } = {}): void {
    const node = nodeAt(this.#text, path)!;
    if (remember) this.options.originals[keyOf(path)] = sourceOf(this.#text, node);
    this.#text = replaceNode(this.#text, { node, source: JSON.stringify(value) });
  }

  /** Replaces a value by `value`, spelled as it was before if that is known. */
  putBack(path: JsonPath, value: unknown): void {
    const [plain, original] = [JSON.stringify(value), this.options.originals[keyOf(path)]];
    const source = original && JSON.stringify(JSON.parse(original)) === plain ? original : plain;
    this.#text = replaceNode(this.#text, { node: nodeAt(this.#text, path)!, source });
  }

  /** Removes a value, and then each container around it that is empty and was not there before us. */
  remove(path: JsonPath): void {
    this.#text = removeNode(this.#text, nodeAt(this.#text, path)!);
    const parent = path.slice(0, -1);
    const node = nodeAt(this.#text, parent) as Node;
    if (node.children?.length) return;
    const left = sourceOf(this.#text, node).replace(/\s/g, "");
    const original = this.options.originals[keyOf(parent)];
    if (original?.replace(/\s/g, "") === left) {
      this.#text = replaceNode(this.#text, { node, source: original });
    } else if (parent.length > 0 && left.length === 2) this.remove(parent);
  }

  #append(path: JsonPath, item: { key?: string; value: unknown }): void {
    const container = nodeAt(this.#text, path)!;
    if (!container.children?.length) {
      this.options.originals[keyOf(path)] = sourceOf(this.#text, container);
    }
    this.#text = appendTo(this.#text, { container, ...item });
  }
}

function keyOf(path: JsonPath): string {
  return `/${path.join("/")}`;
}
