/** Makes a repository, does some work in it, and gives the id of its checkpoint. */
export async function saved(machine, script) {
  await machine.repository();
  await machine.sh(script);
  return (await machine.save()).id;
}
