import { folderIn, type SessionReader } from "../session.ts";

export const session: SessionReader = {
  folder: () => folderIn("CLAUDE_CONFIG_DIR", ".claude"),
  // A project's folder is named after its path, with a dash for each slash.
  folderInPath:
    /^.+(?=\/projects\/-[^/]+\/(?:memory\b|[^/]+\.jsonl$|[^/]+\/subagents\/))|^\/(?:root|\w+\/[^/]+)\/\.claude[\w.-]*(?=\/plans\/)/,
  shells: ["Bash", "Monitor"],
  // Hooks and MCP servers get the session's id too, but only they get the project's folder.
  isFromCommand: (env, id) =>
    env.CLAUDE_CODE_SESSION_ID === id && !env.CLAUDE_PROJECT_DIR,
  requestIn({ type, message, isMeta, isSidechain, isCompactSummary }) {
    const isTyped = !isMeta && !isSidechain && !isCompactSummary;
    return type === "user" && isTyped && Object(message).content;
  },
  transcripts: async () => (await import("./transcript.ts")).transcriptReader(),
};
