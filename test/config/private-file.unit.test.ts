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
import { expect, onTestFinished, test, vi } from "vitest";
import { writePrivately } from "../../src/config/private-file.ts";

vi.mock("node:fs", { spy: true });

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

test("a private file is flushed to the disk, so that a power cut cannot leave it empty", () => {
  const folder = mkdtempSync(join(tmpdir(), "desk-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));

  writePrivately(join(folder, "tokens"), "secret");
  expect(vi.mocked(writeFileSync).mock.lastCall[2].flush).toBe(true);
});
