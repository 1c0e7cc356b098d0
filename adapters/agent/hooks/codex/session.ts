import { folderIn, type SessionReader } from "../session.ts";

export const session: SessionReader = {
  folder: () => folderIn("CODEX_HOME", ".codex"),
  isFromCommand: (env, id) =>
    env.CODEX_SESSION_ID === id && env.CODEX_TOOL_CALL_ID !== undefined,
};
