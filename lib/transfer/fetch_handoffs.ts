import { describeObjects, readObjects } from "../git/objects.ts";
import { decode } from "../system/bytes.ts";
import { Failure } from "../system/failure.ts";
import { type Arrival, FETCH } from "./arrival.ts";
import { type Handoff, parseHandoff } from "./handoff_commit.ts";
import { isHandoffBranch } from "./push.ts";

/** The remote could not be asked. */
export class FetchFailure extends Failure {}

/** What a remote has right now. */
export interface Fetched {
  /** Newest first. */
  handoffs: Handoff[];
  /** The tips of all its branches, by name. */
  branches: Map<string, string>;
}

const ATTEMPTS = 3;

/** Fetches the remote's handoffs, or with `ref` those under that name. */
export async function fetchHandoffs(arrival: Arrival, ref: string | undefined): Promise<Fetched> {
  const { remote, reader } = arrival;
  try {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const branches = await remote.branches();
      const wanted = new Map(branches.entries().filter(([name]) => isHandoffBranch(name, ref)));
      // A branch that moved between the two requests brought another commit.
      if (!await fetchBranches(arrival, wanted)) continue;
      const handoffs = await Array.fromAsync(
        readObjects(reader, [...new Set(wanted.values())]),
        ([oid, raw]) => parseHandoff(oid, decode(raw)),
      );
      const newestFirst = (a: Handoff, b: Handoff) => Date.parse(b.at) - Date.parse(a.at);
      return { handoffs: handoffs.filter((one) => one !== undefined).sort(newestFirst), branches };
    }
    throw new Failure("its handoffs keep changing");
  } catch (cause) {
    reader.context.signal?.throwIfAborted();
    if (!(cause instanceof Failure)) throw cause;
    throw new FetchFailure(`Cannot fetch handoffs from ${remote.name}: ${cause.message}`, {
      hint: `Check that \`git fetch ${remote.name}\` works, then run \`specweave pickup\` again`,
      cause,
    });
  }
}

/** Fetches branches, and says whether the commits that they were seen at are now here. */
export async function fetchBranches(
  { remote, reader }: Arrival,
  branches: Map<string, string>,
): Promise<boolean> {
  if (branches.size === 0) return true;
  const refs = branches.keys().map((name) => `refs/heads/${name}`);
  await remote.run([...FETCH, "--no-filter", "--", remote.name, ...refs]);
  const commits = new Set(branches.values());
  return (await describeObjects(reader, commits)).size === commits.size;
}
