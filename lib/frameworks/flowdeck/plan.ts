import { proseLines } from "../../system/markdown_lines.ts";

/** One step of a plan. */
export interface Step {
  /** `3`, or for a part of a step `3b` or `3.1`. */
  id: string;
  title: string;
  ticked: boolean;
  wave: string | undefined;
}

/** A topic's `plan.md`. */
export interface Plan {
  waves: string[];
  steps: Step[];
}

const WAVE = /^\s{0,3}#{2,3}\s*\**Wave\s*0*(\d+)/i;
const STEP =
  /^\s*(?:(?:[-*+]|\d+[.)])\s*\[\s?([x ]?)\s?\]|#{2,4})\s*\**Step\s*0*(\d+(?:[a-z]|(?:\.\d+)+)?)(?!\w)[*:.)\s–—-]*(.*)/i;

/** Reads waves and steps. Code fences, and boxes without a step number, are not steps. */
export function parsePlan(text: string): Plan {
  const waves = new Set<string>();
  const steps: Step[] = [];
  let wave: string | undefined;
  for (const line of proseLines(text)) {
    const [, box, id, title = ""] = STEP.exec(line) ?? [];
    if (id) {
      const short = title.replace(/\(traces:.*|\*\*/g, "").trim();
      steps.push({ id: id.toLowerCase(), title: short, ticked: box?.toLowerCase() === "x", wave });
    } else if (/^\s{0,3}#/.test(line) && !/^\s*#{3,}\s*Task\s*\d/i.test(line)) {
      wave = WAVE.exec(line)?.[1];
      if (wave) waves.add(wave);
    }
  }
  return { waves: [...waves], steps };
}
