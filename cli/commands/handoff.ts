import { openTransferContext } from "../../lib/frameworks/open_transfer_context.ts";
import { count, listSome } from "../../lib/system/text.ts";
import { routeFlags } from "../../lib/transfer/choose_remote.ts";
import { clearHandoffs } from "../../lib/transfer/clear_handoffs.ts";
import { handoff } from "../../lib/transfer/handoff.ts";
import type { HandoffResult } from "../../lib/transfer/handoff_types.ts";
import { defineCommand } from "../command.ts";
import { hintLine, isFancy, type Line, styled, tell, warningLine } from "../output.ts";
import { pathLines } from "../views/receipts.ts";

export default defineCommand({
  summary: "Push the unfinished work for another tool or machine",
  details:
    `Pushes unpushed commits, uncommitted edits and a document to wip/BRANCH on the remote, then
    releases your task claims. Your branch and checkout stay as they are. Anyone who can read the remote
    can read the handoff.`,
  flags: {
    "reason": { value: "TEXT", help: "Why the work is changing hands" },
    "summary": { value: "TEXT", help: "Where it stands" },
    "next": { value: "TEXT", help: "The next step" },
    "decision": { value: "TEXT", multiple: true, help: "Something already decided" },
    "gotcha": { value: "TEXT", help: "A trap to know of" },
    "with-conversation": { help: "Also push the session's requests, last reply and todos" },
    "keep-claims": { help: "Do not release your task claims" },
    "no-push": { help: "Hand off on this machine only" },
    "dry-run": { help: "Show what would be pushed" },
    "remote": { value: "NAME", help: "The remote, if not origin" },
    "ref": { value: "NAME", help: "Push to this branch alone" },
    "exclude": {
      value: "PATH",
      multiple: true,
      help: "Leave this file's or folder's edits behind",
    },
    "allow": {
      value: "PATH[:LINE]",
      multiple: true,
      help: "Accept this finding of the secret check",
    },
    "allow-secrets": { help: "Push even what looks like a secret" },
    "clear": { help: "Only delete this worktree's handoff branches from the remote" },
  },
  example: `--summary "Parser done" --next "Wire it into the CLI"`,
  async run({ flags, directory }) {
    const { "dry-run": dryRun, "no-push": noPush, "with-conversation": withConversation } = flags;
    const context = await openTransferContext({ directory });
    if (flags.clear) {
      const deleted = await clearHandoffs(context, { ...flags, dryRun });
      const line = deleted.length > 0
        ? `${dryRun ? "Would delete" : "Deleted"} ${listSome(deleted, 20)}.`
        : "The remote has no handoff of this worktree.";
      return { json: { deleted }, lines: [line] };
    }
    // Not a spinner, which would write over git's password prompt.
    if (isFancy(Deno.stderr)) tell(styled("dim", "Handing off…"));
    const result = await handoff(context, {
      ...flags,
      dryRun,
      noPush,
      withConversation,
      decisions: flags.decision,
      keepClaims: flags["keep-claims"],
      allowSecrets: flags["allow-secrets"],
    });
    const { push, released, claimsLeft, planFiles, ignored } = result;
    const route = routeFlags(flags);
    return {
      json: {
        ...result,
        docPath: result.checkpoint?.docPath,
        diffPath: result.checkpoint?.diffPath,
      },
      lines: [
        dryRun && result.document,
        headline(result, { dryRun, noPush }),
        planFiles.length > 0 && `With the plan: ${listSome(planFiles)}.`,
        ...pathLines(styled("yellow", "stays behind"), push ? result.stayedBehind : []),
        push && ignored.length > 0 && `Ignored files stay behind: ${listSome(ignored, 15)}`,
        released.length > 0 &&
        `${dryRun ? "Would release" : "Released"} ${
          listSome(released.map(({ task }) => task), 20)
        }.`,
        ...claimsLeft.map(({ task, status, by }) => `Left ${task}, ${status} by ${by}.`),
        !dryRun &&
        `To continue, run \`specweave pickup${route}\` ${push ? "in any clone" : "here"}.`,
      ],
      messages: [
        ...result.warnings.map((warning) => warningLine(warning)),
        push && !push.pointer && !dryRun && !flags.ref &&
        warningLine("the remote refused specweave-handoff; pickup does not need it"),
        withConversation && !result.hasConversation &&
        warningLine("no session has saved a conversation here, so the document has none"),
        push && !flags.summary && !withConversation &&
        hintLine(
          "The document does not say what you were doing: add --summary, or --with-conversation",
        ),
      ],
    };
  },
});

function headline(
  { push, files, unpushed }: HandoffResult,
  { dryRun, noPush }: { dryRun?: boolean; noPush?: boolean },
): Line {
  const work = `${count(files.length, "changed file")} and ${count(unpushed, "unpushed commit")}`;
  const verb = dryRun ? "Would hand off" : "Handed off";
  if (push) {
    return `${verb} ${work} to ${push.remote}/${push.ref}${
      dryRun ? "" : ` as ${push.commit.slice(0, 7)}`
    }.`;
  }
  return `${verb} locally${
    noPush ? "" : ", since there is no remote"
  }: ${work}, only on this machine.`;
}
