// Programs that destroy what is not a file on this machine. The words never quote the line.
import type { Destroyer } from "./run.ts";

const SQL = /\b(drop\s+(table|database|schema)|truncate\s|delete\s+from)/i;

/** A program that destroys `what` when its arguments or its input match. */
const destroys = (what: string, when: RegExp): Destroyer => ({ args, input }) =>
  when.test(`${args.join(" ")}\n${input?.() ?? ""}`) ? [{ kind: "out-of-reach", what }] : [];

const database = (when: RegExp) => destroys("data in a database server", when);
const volumes = destroys(
  "a container's volume",
  /\bvolume (rm|remove|prune)\b|\b(down|prune|rm)\b.* (-v|--volumes)\b/,
);
const cloud = (when: RegExp) => destroys("resources in a cloud or cluster", when);

/** By name. */
export const SERVER_CLIENTS: Record<string, Destroyer> = {
  aws: cloud(/\bs3 (rm|rb)\b|\b(delete|terminate)-| --delete\b/),
  az: cloud(/\bdelete\b/),
  docker: volumes,
  "docker-compose": volumes,
  dropdb: database(/^/),
  gcloud: cloud(/\b(delete|rm)\b/),
  gh: destroys("a repository or release on GitHub", /^(repo|release) delete\b/),
  kubectl: cloud(/\bdelete\b/),
  mariadb: database(SQL),
  mongosh: database(/\.(drop|dropDatabase|deleteMany)\(/),
  mysql: database(SQL),
  podman: volumes,
  prisma: database(/^migrate reset\b|--force-reset|--accept-data-loss/),
  psql: database(SQL),
  "redis-cli": database(/\bflush(all|db)\b/i),
  ssh: destroys(
    "files on another machine",
    /[\s;&|](rm|shred|truncate|dropdb|git (clean|reset))\s/,
  ),
  terraform: cloud(/\bdestroy\b/),
};
