// The rows of the report: what was measured, beside what, and the figure in the units of its goal.
import { ms, printTable, verdict } from "./measure.ts";

const HEADER = ["Case", "Measured", "Compared with", "Figure", "Goal"];
const MOST_MEGABYTES = 150;

export const printRows = (title, rows) => printTable(title, [HEADER, ...rows]);

/** A row for a time. A save that ran into the cap has no time, and misses any goal. */
function timeRow(label, time, { beside, figure, goal, holds }) {
  const isLate = time === Infinity;
  return [
    label,
    isLate ? "hit the 3-second cap" : ms(time),
    beside,
    isLate ? "-" : figure,
    goal ? `${goal}: ${verdict(holds && !isLate)}` : "none",
  ];
}

/** A time as so many `git status` and empty starts. Without `starts` there is no goal. */
export function inStarts(label, time, { status, start }, { statuses = 1, starts } = {}) {
  const figure = (time - statuses * status) / start;
  const first = ["", "status + "][statuses] ?? `${statuses} × status + `;
  return timeRow(label, time, {
    beside: `${statuses > 0 ? `status ${ms(status)}, ` : ""}start ${ms(start)}`,
    figure: `${first}${figure.toFixed(2)} starts`.replace("+ -", "- "),
    goal: starts && `${first}${starts} starts`,
    holds: figure <= starts,
  });
}

export const WAITED_GOAL = { starts: 2.5 };

/** A time beside another program's. Without `least` there is no goal. */
export function fasterThan(label, time, { name, other, least }) {
  const times = (other > time ? other / time : time / other).toFixed(1);
  return timeRow(label, time, {
    beside: `${name} ${ms(other)}`,
    figure: `${times} times ${other > time ? "faster" : "slower"}`,
    goal: least && `${least} times faster`,
    holds: other / time >= least,
  });
}

export function receiptRow(label, time, { status }) {
  const more = time - 1.5 * status;
  return timeRow(label, time, {
    beside: `status ${ms(status)}`,
    figure: `1.5 × status ${more < 0 ? "-" : "+"} ${ms(Math.abs(more))}`,
    goal: "1.5 × status + 100 ms",
    holds: more <= 100,
  });
}

export function memoryRow(label, megabytes) {
  const size = `${Math.round(megabytes)} MB`;
  const goal = `under ${MOST_MEGABYTES} MB: ${verdict(megabytes < MOST_MEGABYTES)}`;
  return [`Peak memory: ${label}`, size, "-", size, goal];
}

/** Bytes on disk, and their share for each of so many things. Without `most` there is no goal. */
export function diskRow(label, bytes, { among, each, most }) {
  const share = bytes / among / 1000;
  return [
    label,
    `${(bytes / 1e6).toFixed(2)} MB`,
    "-",
    `${share.toFixed(1)} KB a ${each}`,
    most ? `${most} KB a ${each}: ${verdict(share <= most)}` : "none",
  ];
}
