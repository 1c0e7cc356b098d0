// The filesystem server stops at 2025-11-25, so this one speaks for 2026-07-28.
import { writeFileSync } from "node:fs";
import {
  acceptedContent,
  inputRequired,
  McpServer,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const said = (text) => ({ content: [{ type: "text", text }] });

serveStdio(() => {
  const server = new McpServer({ name: "notes", version: "1.0.0" });
  server.registerTool("count", { annotations: { readOnlyHint: true } }, () =>
    said("3"),
  );
  server.registerTool(
    "save",
    { inputSchema: z.object({ path: z.string() }) },
    ({ path }, context) => {
      const given = acceptedContent(context.mcpReq.inputResponses, "note");
      if (!given) {
        const requestedSchema = z.object({ text: z.string() });
        const note = inputRequired.elicit({
          message: "What should it say?",
          requestedSchema,
        });
        return inputRequired({ inputRequests: { note } });
      }
      writeFileSync(path, given.text);
      return said("saved");
    },
  );
  return server;
});
