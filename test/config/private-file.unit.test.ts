import {
  lstatSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { writePrivately } from "../../src/config/private-file.ts";

test("a private file replaces a symbolic link, and leaves its target alone", () => {
  const folder = mkdtempSync(join(tmpdir(), "desk-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [link, target] = [join(folder, "link"), join(folder, "target")];
  writeFileSync(target, "someone else's");
  symlinkSync(target, link);

  writePrivately(link, "secret");
  expect(readFileSync(target, "utf8")).toBe("someone else's");
  expect(readFileSync(link, "utf8")).toBe("secret");
  expect(lstatSync(link).mode & 0o777).toBe(0o600);
});
