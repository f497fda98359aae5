// Stands in for the capturing code: started by the real Sandbox, it reports what Deno lets it do.
import { Sandbox } from "../../lib/auto/sandbox.ts";

const home = Deno.env.get("HOME");
const ATTEMPTS = {
  "listen": () => Deno.listen({ hostname: "127.0.0.1", port: 0 }).close(),
  "connect": async (port) => (await Deno.connect({ hostname: "127.0.0.1", port })).close(),
  "write in the project": () => Deno.writeTextFile("escaped", ""),
  "write in the home folder": () => Deno.writeTextFile(`${home}/escaped`, ""),
  "start another program": () =>
    new Deno.Command(Deno.execPath(), { args: ["--version"] }).output(),
  "write in our folder": () => Deno.writeTextFile(`${home}/.specweave/allowed`, ""),
  "start git": () => new Deno.Command("git", { args: ["--version"] }).output(),
};

if ("WorkerGlobalScope" in globalThis) {
  self.onmessage = async ({ data: { job, input, number } }) =>
    self.postMessage({
      number,
      value: await Promise.try(ATTEMPTS[job], input).then(() => "allowed", ({ name }) => name),
    });
} else {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  using sandbox = new Sandbox(import.meta.url);
  const outcomes = {};
  for (const name of Object.keys(ATTEMPTS)) {
    outcomes[name] = await sandbox.run(name, listener.addr.port);
  }
  console.log(JSON.stringify(outcomes));
}
