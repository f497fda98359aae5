/** A note that may be stored. It is made apart from the save, which must not load the secret rules. */
export type RedactedNote = string & { readonly isRedacted: true };

const MAX_LENGTH = 1000;

/** A user's note, shortened and without its secrets; `undefined` for an empty one. */
export async function redactNote(note: string | undefined): Promise<RedactedNote | undefined> {
  if (!note) return;
  const { redact } = await import("../secrets/redact.ts");
  return await redact(note, MAX_LENGTH) as RedactedNote || undefined;
}
