import { folderIn, type SessionReader } from "../session.ts";

const { join } = process.getBuiltinModule("node:path");

export const session: SessionReader = {
  folder: () => join(folderIn("GEMINI_CLI_HOME", "."), ".gemini"),
  shells: ["run_shell_command"],
  requestIn: ({ type, content }) => type === "user" && content,
};
