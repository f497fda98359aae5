// Times one snapshot by Gemini CLI's checkpoint service, which lives in a running CLI: its start-up is left out.
import { execSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import process from "node:process";

const { GitService, Storage } = await import(process.argv[2]);
const storage = new Storage(process.cwd());
const service = new GitService(process.cwd(), storage);
await service.initialize();

// Its own first snapshot of 100,000 files takes minutes. That one is not timed, so plain git makes it.
const folder = storage.getHistoryDir();
if (!existsSync(`${folder}/seeded`)) {
  const env = { ...process.env, GIT_DIR: `${folder}/.git`, GIT_WORK_TREE: process.cwd() };
  execSync("git add . && git commit -qm seed && git gc -q", { env });
  writeFileSync(`${folder}/seeded`, "");
}

const start = performance.now();
await service.createFileSnapshot("snapshot");
console.log(performance.now() - start);
process.exit(0);
