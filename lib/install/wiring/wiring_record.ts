import { dirname } from "node:path";
import { parse, type ParseError } from "jsonc-parser";
import * as z from "zod";
import { settingPath } from "../../store/setting.ts";
import { Failure } from "../../system/failure.ts";
import { exists, readText } from "../../system/files.ts";
import { tildePath, upwardsFrom } from "../../system/home.ts";
import { asObject, formatJson, type JsonObject } from "../../system/json.ts";
import { lineAt } from "../../system/text.ts";
import { sweepBeside, writeAtomic } from "../../system/write_atomic.ts";

const FileRecord = z.object({
  tool: z.string(),
  /** We made the file. */
  created: z.boolean(),
  /** The folders that we made for it, innermost first. */
  folders: z.array(z.string()),
  originals: z.record(z.string(), z.string()),
  /** The hash of a generated file as we wrote it. */
  sha256: z.optional(z.string()),
});
export type FileRecord = z.infer<typeof FileRecord>;

/** The setting, with what `on` did to each file, so that `off` can take back exactly that. */
export class WiringRecord {
  readonly setting: JsonObject = readLeniently();
  readonly files: Record<string, FileRecord> =
    z.record(z.string(), FileRecord).safeParse(this.setting.files).data ?? {};

  /** The record of a file that is about to be written. */
  track(path: string, tool: string): FileRecord {
    const record = this.files[path] ??= { tool, created: false, folders: [], originals: {} };
    const folders = upwardsFrom(dirname(path)).filter((folder) => !exists(folder));
    record.folders = [...new Set([...folders, ...record.folders])];
    record.created ||= readText(path) === undefined;
    return record;
  }

  /** Writes the setting if it has changed. Do it before the edit that it describes. */
  async save(): Promise<void> {
    const text = formatJson({ ...this.setting, files: this.files });
    sweepBeside(settingPath());
    if (text !== readText(settingPath())) await writeAtomic(settingPath(), text);
  }
}

/** Reads past comments and trailing commas. A worse mistake is refused if records could be lost. */
function readLeniently(): JsonObject {
  const text = readText(settingPath())?.replace(/^\uFEFF/, "") ?? "";
  const errors: ParseError[] = [];
  const setting = asObject(parse(text, errors, { allowTrailingComma: true })) ?? {};
  if (!errors[0] || !/"(files|previousStatusLine)"/.test(text)) return setting;
  const line = lineAt(text, errors[0].offset);
  throw new Failure(`Cannot read ${tildePath(settingPath())}: line ${line} is not valid JSON`, {
    hint: "Correct that line, then run the command again: the file records what `off` puts back",
  });
}
