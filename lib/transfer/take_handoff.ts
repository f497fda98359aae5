import type { Git } from "../git/git.ts";
import { displayPath } from "../git/git_path.ts";
import { readObjects } from "../git/objects.ts";
import { decode } from "../system/bytes.ts";
import { printable } from "../system/text.ts";
import { applyHandoff } from "./apply_handoff.ts";
import type { Arrival } from "./arrival.ts";
import { unpackAttachment } from "./attachment.ts";
import { chooseHandoff, summaryOf } from "./choose_handoff.ts";
import { routeFlags } from "./choose_remote.ts";
import type { TransferContext } from "./frameworks.ts";
import type { Handoff } from "./handoff_commit.ts";
import type { PickupOptions, PickupResult } from "./pickup_types.ts";
import { untrusted } from "./refusal.ts";
import { requireWritable } from "./require_writable.ts";
import { surveyHandoffs } from "./survey_handoffs.ts";
import { readTransfers, recordTransfer } from "./transfer_record.ts";
import { warnInstead } from "./warn_instead.ts";

/** Chooses among the remote's handoffs, and applies the choice if it waits or is asked for by id. */
export async function takeHandoff(
  context: TransferContext,
  { arrival, options }: { arrival: Arrival; options: PickupOptions },
): Promise<Partial<PickupResult>> {
  const { frameworks, directory, store } = context;
  const { repository, reader, history: { transaction }, fetched } = arrival;
  const { id, ref, noApply, keep = false } = options;
  const handoffs = await surveyHandoffs(context, { arrival, ref });
  const commandFor = (commit: string) =>
    `specweave pickup ${commit.slice(0, 7)}${routeFlags(options)}${keep ? " --keep" : ""}`;
  const last = readTransfers(repository).commits.at(-1);
  const chosen = chooseHandoff(handoffs, { id, branch: repository.branch, last, commandFor });
  if (!chosen) return {};
  const found = {
    handoff: summaryOf(chosen),
    waiting: handoffs.filter((one) => one.state === "waiting" && one !== chosen).map(summaryOf),
  };
  const isOutdated = chosen.state === "merged" || chosen.state === "superseded";
  if (isOutdated && id === undefined) return { ...found, status: "outdated" };
  const paths = frameworks.documentPaths(chosen.increment);
  const document = printable(chosen.document ?? await documentInTree(chosen, { reader, paths }));
  if (noApply) return { ...found, document, status: "shown" };
  // Asked for by id, a known handoff is applied again to a clean checkout, as after an undo.
  if (chosen.state === "taken" && !(id && (keep || await isClean(context, arrival)))) {
    return { ...found, document, status: "already" };
  }

  const instead = "--no-apply only shows the handoff";
  requireWritable(`pick up ${chosen.commit.slice(0, 7)}`, { store, repository, instead });
  const writer = transaction.writer(repository.format, fetched);
  if (chosen.attachment && !await unpackAttachment(writer, chosen.attachment)) {
    throw untrusted(chosen, "what is attached to it is damaged");
  }
  const planFiles = await readPlanFiles(chosen, writer);
  const handoff = { ...chosen, command: commandFor(chosen.commit) };
  const { changes, undoId, state } = await applyHandoff(context, { handoff, arrival, keep });
  // The work has arrived; a project that cannot be read must not make that look like a failure.
  const warnings: string[] = [];
  const plan = planFiles.size > 0
    ? await warnInstead(warnings, () => frameworks.receivePlanFiles(directory, planFiles))
    : undefined;
  await warnInstead(warnings, () => frameworks.notePickup(directory, chosen));
  await recordTransfer(repository, { commit: chosen.commit, last: state });
  return { ...found, document, status: "applied", changes, undoId, plan: plan ?? null, warnings };
}

async function isClean(
  { extensions, frameworks }: TransferContext,
  { repository: { git } }: Arrival,
): Promise<boolean> {
  const flags = ["--porcelain", "-z", "--no-renames", "-uall", "--ignore-submodules=all"];
  return (await git.records(["status", ...flags])).map((record) => record.slice(3))
    .every((path) => extensions.growing.includes(path) || frameworks.stamped.includes(path));
}

/** SpecWeave keeps its document among the files. */
async function documentInTree(
  { commit, by, at, reason }: Handoff,
  { reader, paths }: { reader: Git; paths: string[] },
): Promise<string> {
  for (const path of paths) {
    const name = `${commit}:${printable(path)}`;
    const text = await reader.text(["cat-file", "blob", name], { accept: [128] });
    if (text) return `${text}\n`;
  }
  const why = reason ? `: ${reason}` : "";
  return `# Handoff from ${by}\n\nHanded off ${at}${why}. It came without a document.\n`;
}

/** Only what was attached is read: the ids come from the sender, and could name any blob here. */
async function readPlanFiles({ plan }: Handoff, reader: Git): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  for await (const [oid, content] of readObjects(reader, [...new Set(plan.values())])) {
    texts.set(oid, decode(content));
  }
  return new Map(
    plan.entries().filter(([, oid]) => texts.has(oid))
      .map(([name, oid]) => [displayPath(name), texts.get(oid)!]),
  );
}
