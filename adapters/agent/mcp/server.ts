import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Writable } from "node:stream";
import { type Exit, supervise } from "../child.ts";
import { eachLine } from "./lines.ts";

/** Takes one message. A promise means that the next should wait for it. */
export type Reader = (line: string) => Promise<unknown> | undefined;

/** One conversation with the server behind the gate. */
export interface Server {
  send(line: string): void;
  /** A promise, while it cannot take more. */
  ready?(): Promise<unknown> | undefined;
  /** No more will be sent. The server may finish what it has. */
  end(): void;
  kill(): void;
  ended: Promise<Exit>;
  /** Resolves once its last message has been read. */
  read: Promise<unknown>;
}

export type OpenServer = (reader: Reader) => Server;

export function drained(stream: Writable): Promise<unknown> | undefined {
  return stream.writableNeedDrain ? once(stream, "drain") : undefined;
}

export function stdioServer([program, ...args]: [
  string,
  ...string[],
]): OpenServer {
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
      read: eachLine(child.stdout, reader).catch(() => child.kill()),
    };
  };
}
