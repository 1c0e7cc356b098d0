import { folderIn, type SessionReader } from "../session.ts";

export const session: SessionReader = {
  folder: () => folderIn("CLAUDE_CONFIG_DIR", ".claude"),
  // Hooks and MCP servers get the session's id too, but only they get the project's folder.
  isFromCommand: (env, id) =>
    env.CLAUDE_CODE_SESSION_ID === id && !env.CLAUDE_PROJECT_DIR,
};
