// Times one snapshot by Gemini CLI's checkpoint service, which lives in a running CLI: its start-up is left out.
import process from "node:process";

const { GitService, Storage } = await import(process.argv[2]);
const service = new GitService(process.cwd(), new Storage(process.cwd()));
await service.initialize();
const start = performance.now();
await service.createFileSnapshot("snapshot");
console.log(performance.now() - start);
process.exit(0);
