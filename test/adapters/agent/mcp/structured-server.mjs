// Each tool gives a structured result under another kind of output schema.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import {
  CallToolRequestSchema,
  ListToolsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";

const open = {
  type: "object",
  properties: { refunded: { type: "number" } },
  required: ["refunded"],
};
const closed = { ...open, additionalProperties: false };
const SCHEMAS = {
  none: undefined,
  open,
  closed,
  numbers: { type: "object", additionalProperties: { type: "number" } },
  composed: { type: "object", anyOf: [closed] },
};

const server = new Server(
  { name: "billing", version: "1.0.0" },
  { capabilities: { tools: {} } },
);
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: Object.entries(SCHEMAS).map(([name, outputSchema]) => ({
    name,
    inputSchema: { type: "object" },
    outputSchema,
  })),
}));
server.setRequestHandler(CallToolRequestSchema, ({ params }) => ({
  content: [{ type: "text", text: "Done" }],
  structuredContent: { refunded: params.arguments.amount },
}));
await server.connect(new StdioServerTransport());
