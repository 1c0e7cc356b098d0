import { folderIn, type SessionReader } from "../session.ts";

const { join } = process.getBuiltinModule("node:path");

export const session: SessionReader = {
  folder: () => join(folderIn("XDG_CONFIG_HOME", ".config"), "opencode"),
  shells: ["bash"],
  transcripts: async () => (await import("./transcript.ts")).transcriptReader(),
};
