import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Writable } from "node:stream";
import { type Exit, supervise } from "../child.ts";
import { eachLine } from "./lines.ts";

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

export function drained(stream: Writable): Promise<unknown> | undefined {
  return stream.writableNeedDrain ? once(stream, "drain") : undefined;
}

export function stdioServer(command: [string, ...string[]]): OpenServer {
  const [program, ...args] = command;
  return (reader) => {
    const { DESK_TOKEN: _token, ...env } = process.env;
    const child = spawn(program, args, {
      env,
      stdio: ["pipe", "pipe", "inherit"],
    });
    // A broken pipe means that the server has gone, which its exit then reports.
    child.stdin.on("error", () => {});
    return {
      send: (line) => child.stdin.write(`${line}\n`),
      ready: () => drained(child.stdin),
      end: () => child.stdin.end(),
      kill: () => child.kill(),
      ended: supervise(child),
      outputEnded: eachLine(child.stdout, reader).catch(() => child.kill()),
    };
  };
}
