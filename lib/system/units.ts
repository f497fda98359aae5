const SIZES: Record<string, number> = { b: 1, k: 2 ** 10, m: 2 ** 20, g: 2 ** 30, t: 2 ** 40 };
const DURATIONS: Record<string, number> = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };

/** Bytes in a size such as `50 MiB` or `2g`, always in powers of 1024; `undefined` if not one. */
export function parseSize(text: string): number | undefined {
  const match = /^(\d+(?:\.\d+)?)\s*(?:([kmgt])(?:i?b)?|b)?$/.exec(text.trim().toLowerCase());
  if (match) return Math.floor(Number(match[1]) * SIZES[match[2] ?? "b"]!);
}

/** Milliseconds in a duration such as `90s`, `5m` or `0`; `undefined` if not one. */
export function parseDuration(text: string): number | undefined {
  if (text.trim() === "0") return 0;
  const match = /^(\d+(?:\.\d+)?)\s*(s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?)$/
    .exec(text.trim().toLowerCase());
  if (match) return Math.round(Number(match[1]) * DURATIONS[match[2]![0]!]!);
}

/** A size in its largest unit, such as `1.5 MiB`. */
export function formatSize(bytes: number): string {
  const [unit, size] = Object.entries(SIZES).findLast(([, size]) => bytes >= size) ?? ["b", 1];
  return unit === "b" ? `${bytes} B` : `${+(bytes / size).toFixed(1)} ${unit.toUpperCase()}iB`;
}

/** A duration in the largest unit that holds it exactly, such as `90s`. */
export function formatDuration(milliseconds: number): string {
  const exact = Object.entries(DURATIONS).find(([, size]) => milliseconds % size === 0);
  const [unit, size] = exact ?? ["s", 1000];
  return milliseconds === 0 ? "0" : `${milliseconds / size}${unit}`;
}

/** How long ago an ISO time was, such as `5m ago`; a time in the future counts as now. */
export function formatAge(time: string): string {
  const age = Math.max(0, Date.now() - Date.parse(time));
  const [unit, size] = Object.entries(DURATIONS).find(([, size]) => age >= size) ?? ["s", 1000];
  return `${Math.floor(age / size)}${unit} ago`;
}
