import * as z from "zod";
import { Failure } from "../../system/failure.ts";
import { exists, isFolder, listNames } from "../../system/files.ts";
import { upwardsFrom } from "../../system/home.ts";
import { readJson } from "../../system/json.ts";
import { listSome } from "../../system/text.ts";

/** A folder with `.specweave/config.json`. */
export interface Project {
  root: string;
  /** How long a claim holds, in milliseconds. */
  lease: number;
}

/** One unit of planned work. */
export interface Increment {
  id: string;
  folder: string;
  /** Trimmed and in lower case. */
  status: string;
  title: string | undefined;
}

const HOUR = 3_600_000;
const DEFAULT_LEASE_HOURS = 2;
const IN_FLIGHT = ["active", "in-progress", "ready_for_review", "ready-for-review"];
export const NOT_STARTED: readonly string[] = ["planned", "planning", "backlog"];
/** The status of an increment that has tasks but no metadata.json. */
export const UNRECORDED = "unrecorded";

const lenient = <T>(schema: z.ZodMiniType<T>) => z.catch(z.optional(schema), undefined);
const Config = z.object({
  umbrella: lenient(z.object({ enabled: z.optional(z.unknown()) })),
  repository: lenient(z.object({ umbrellaRepo: z.optional(z.unknown()) })),
  tasks: lenient(z.object({ leaseHours: z.number().check(z.positive()) })),
});
const Metadata = z.object({ status: lenient(z.string()), title: lenient(z.string()) });

/** The first umbrella project at or above a folder, else the closest project, if any. */
export function findProject(directory: string): Project | undefined {
  const projects = upwardsFrom(directory).filter((root) => exists(`${root}/.specweave/config.json`))
    .map((root) => ({ root, config: readJson(`${root}/.specweave/config.json`, Config) }))
    .toArray();
  const project =
    projects.find(({ root, config }) =>
      config?.umbrella?.enabled || config?.repository?.umbrellaRepo ||
      isFolder(`${root}/repositories`)
    ) ?? projects[0];
  const hours = project?.config?.tasks?.leaseHours ?? DEFAULT_LEASE_HOURS;
  return project && { root: project.root, lease: hours * HOUR };
}

/** The increments that have readable metadata, or none but a file of tasks, by name. */
export function listIncrements({ root }: Project): Increment[] {
  const parent = `${root}/.specweave/increments`;
  return listNames(parent).filter((name) => /^\d{4}/.test(name)).flatMap((id) => {
    const folder = `${parent}/${id}`;
    if (!exists(`${folder}/metadata.json`)) {
      const hasTasks = exists(`${folder}/spec.md`) || exists(`${folder}/tasks.md`);
      return hasTasks ? [{ id, folder, status: UNRECORDED, title: undefined }] : [];
    }
    const metadata = readJson(`${folder}/metadata.json`, Metadata);
    const status = metadata?.status?.trim().toLowerCase() ?? "";
    return metadata ? [{ id, folder, status, title: metadata.title }] : [];
  });
}

/** Whether no more work is expected on an increment. */
export function isClosed({ status }: Increment): boolean {
  return status === "completed" || status === "abandoned";
}

/** The increments in flight, else those not started, else those without metadata. */
export function candidateIncrements(project: Project): Increment[] {
  const all = listIncrements(project);
  return [IN_FLIGHT, NOT_STARTED, [UNRECORDED]]
    .map((statuses) => all.filter(({ status }) => statuses.includes(status)))
    .find((found) => found.length > 0) ?? [];
}

/** The increment with this name, prefix or number; without one, the only candidate. */
export function chooseIncrement(project: Project, name: string | undefined): Increment {
  const all = listIncrements(project);
  const exact = all.filter(({ id }) => id === name);
  const prefixed = (prefix: string) => all.filter(({ id }) => id.startsWith(prefix));
  const matches = name === undefined
    ? candidateIncrements(project)
    : [exact, /^\d{1,3}$/.test(name) ? prefixed(name.padStart(4, "0")) : [], prefixed(name)]
      .find((found) => found.length > 0) ?? [];
  if (matches.length === 1) return matches[0]!;
  const cause = matches.length > 1
    ? "several fit"
    : name
    ? `none is called ${name}`
    : "none is active";
  const ids = (matches.length > 1 ? matches : all).map(({ id }) => id);
  throw new Failure(`Cannot choose an increment: ${cause}`, {
    hint: ids.length > 0
      ? `Name one of ${listSome(ids, 10)}`
      : "Write tasks in a file such as .specweave/increments/0001-first/spec.md",
  });
}
