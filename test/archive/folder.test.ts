import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MarkFiles } from "../../src/ledger/durability/mark-files.ts";
import { Ledger } from "../../src/ledger/ledger.ts";
import { KeyStore } from "../../src/ledger/seal/key-store.ts";
import {
  recordArchiveFolder,
  requireServicesFolder,
} from "../../src/operations/archive/folder.ts";
import { newFolder } from "../seal/rig.ts";
import { useDesks } from "../support/desk.ts";

const freshDesk = useDesks();

test("a command may archive into the service's folder by any path, and into no other data folder", async () => {
  const { desk, redis } = await freshDesk();
  const root = newFolder();
  const inFolder = (name) => {
    const dataDir = join(root, name);
    mkdirSync(dataDir, { recursive: true });
    new MarkFiles(dataDir, "");
    const ledger = new Ledger(redis, { archiveDir: join(dataDir, "archive") });
    return { ...desk, ledger, keyStore: new KeyStore(dataDir) };
  };
  await recordArchiveFolder(inFolder("data"));
  symlinkSync(join(root, "data"), join(root, "link"));
  await requireServicesFolder(inFolder("link"));
  await expect(requireServicesFolder(inFolder("other"))).rejects.toThrow(
    "this command would use",
  );
  rmSync(join(root, "data"), { recursive: true });
  await expect(requireServicesFolder(inFolder("data"))).rejects.toThrow(
    "another machine",
  );
});
