/** Makes a folder read-only, as a sandbox does, until the result is disposed of. */
export async function readOnly(machine, folder) {
  await machine.sh(`mount --bind "${folder}" "${folder}"; mount -o remount,bind,ro "${folder}"`);
  return { [Symbol.asyncDispose]: () => machine.sh(`umount -l "${folder}"`) };
}
