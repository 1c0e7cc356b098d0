import { folderIn, type SessionReader } from "../session.ts";

export const session: SessionReader = {
  folder: () => folderIn("CODEX_HOME", ".codex"),
  folderInPath: /^.+(?=\/(?:sessions\/[\d/]{10}|archived_sessions)\/rollout-)/,
  shells: ["Bash"],
  isFromCommand: (env, id) =>
    env.CODEX_SESSION_ID === id && env.CODEX_TOOL_CALL_ID !== undefined,
  requestIn({ payload }) {
    const { type, item, message } = Object(payload);
    if (type === "user_message") return message;
    return item?.type === "UserMessage" && item.content;
  },
  transcripts: async () => (await import("./transcript.ts")).transcriptReader(),
};
