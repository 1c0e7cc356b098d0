// For files that hooks running together share. The hook bundles this, so it uses no library.
const fs = process.getBuiltinModule("node:fs");

export const randomId = () =>
  Math.random().toString(16).slice(2, 10).padEnd(8, "0");

/** Another hook sees the old text or the new, and never a part. */
export function writeWhole(file: string, text: string | Buffer): void {
  const draft = `${file}.${randomId()}`;
  fs.writeFileSync(draft, text);
  fs.renameSync(draft, file);
}
