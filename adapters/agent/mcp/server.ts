import type { Exit } from "../child.ts";

/** Takes one line from the server. If it returns a promise, the next line waits for that. */
export type Reader = (line: string) => Promise<unknown> | undefined;

/** A connection to the MCP server behind the gate. */
export interface Server {
  /** A tool call comes with its input schema, which says what to repeat in HTTP headers. */
  send(line: string, inputSchema?: unknown): void;
  /** Returns a promise to wait for if the server cannot take more input yet. */
  ready?(): Promise<unknown> | undefined;
  /** No more will be sent. The server may finish what it has. */
  end(): void;
  kill(): void;
  ended: Promise<Exit>;
  /** Resolves once its last message has been read. */
  outputEnded: Promise<unknown>;
}

export type OpenServer = (reader: Reader) => Server;
