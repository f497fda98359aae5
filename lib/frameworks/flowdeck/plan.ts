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
  /** Whether the steps are plain boxes, numbered by their place. */
  isPlain: boolean;
}

const WAVE = /^\s{0,3}#{2,3}\s*\**Wave\s*0*(\d+)/i;
const STEP =
  /^\s*(?:(?:[-*+]|\d+[.)])\s*\[\s?([x ]?)\s?\]|#{2,4})\s*\**Step\s*0*(\d+(?:[a-z]|(?:\.\d+)+)?)(?!\w)[*:.)\s–—-]*(.*)/i;
const BOX = /^\s*(?:[-*+]|\d+[.)])\s*\[\s?([x ]?)\s?\](?!\()\s*(\S.*)/i;

/**
 * Reads waves and steps, outside code fences. Boxes without a step number are the steps of a plan
 * that numbers none; beside numbered steps they are criteria.
 */
export function parsePlan(text: string): Plan {
  const waves = new Set<string>();
  const steps: Step[] = [];
  const boxes: Step[] = [];
  let wave: string | undefined;
  const step = (id: string, [box, title = ""]: (string | undefined)[]): Step => ({
    id: id.toLowerCase(),
    title: title.replace(/\(traces:.*|\*\*/g, "").trim(),
    ticked: box?.toLowerCase() === "x",
    wave,
  });
  for (const line of proseLines(text)) {
    const [, box, id, title] = STEP.exec(line) ?? [];
    const plain = BOX.exec(line);
    if (id) steps.push(step(id, [box, title]));
    else if (plain) boxes.push(step(String(boxes.length + 1), plain.slice(1)));
    else if (/^\s{0,3}#/.test(line) && !/^\s*#{3,}\s*Task\s*\d/i.test(line)) {
      wave = WAVE.exec(line)?.[1];
      if (wave) waves.add(wave);
    }
  }
  const isPlain = steps.length === 0 && boxes.length > 0;
  return { waves: [...waves], steps: isPlain ? boxes : steps, isPlain };
}
