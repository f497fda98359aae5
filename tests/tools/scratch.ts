import { dirname, join } from "node:path";

/** A scratch folder with these files, each holding its own path, and a shell that runs in it. */
export function scratch(files) {
  const root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "specweave-test-" }));
  for (const file of files) {
    Deno.mkdirSync(dirname(join(root, file)), { recursive: true });
    Deno.writeTextFileSync(join(root, file), `${file}\n`);
  }
  const env = { HOME: join(root, "home"), PATH: Deno.env.get("PATH"), GIT_CONFIG_NOSYSTEM: "1" };
  const directory = join(root, "work");
  return {
    root,
    options: { directory, environment: (name) => env[name] },
    run(argv, cwd = directory) {
      const options = { args: argv.slice(1), cwd, env, clearEnv: true, stdin: "null" };
      return new TextDecoder().decode(new Deno.Command(argv[0], options).outputSync().stdout);
    },
    [Symbol.dispose]: () => Deno.removeSync(root, { recursive: true }),
  };
}
