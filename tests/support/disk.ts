const probe = Deno.makeTempDirSync();
/** Without them, a folder that was moved cannot be told from a new one. */
export const HAS_BIRTH_TIMES = Boolean(Deno.statSync(probe).birthtime?.getTime());
Deno.removeSync(probe);
