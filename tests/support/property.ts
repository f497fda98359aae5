import * as fc from "fast-check";
import { Machine, THOROUGH } from "./machine.ts";

/** The same cases every time, unless SEED says otherwise. A quick run has a third; RUNS multiplies them. */
export function seeded(runs) {
  return {
    seed: Number(Deno.env.get("SEED") ?? 1),
    numRuns: Math.ceil(runs * Number(Deno.env.get("RUNS") ?? (THOROUGH ? 1 : 1 / 3))),
    includeErrorInReport: true,
  };
}

/** A property test that gets a new machine for each case. */
export function property(name, { runs, of }, body) {
  Deno.test({ name, sanitizeOps: false, sanitizeResources: false }, () =>
    fc.assert(
      fc.asyncProperty(of, async (value) => {
        await using machine = new Machine();
        await body(machine, value);
      }),
      // Shrinking real repositories takes minutes.
      { ...seeded(THOROUGH ? runs : Math.min(runs, 6)), endOnFailure: true },
    ));
}
