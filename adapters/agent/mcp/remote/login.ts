import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import {
  auth,
  extractWWWAuthenticateParams,
} from "@modelcontextprotocol/client";
import pTimeout from "p-timeout";
import { messageOf, Refusal } from "../../../../src/refusal.ts";
import { MINUTE, SECOND } from "../../../../src/time/duration.ts";
import { providerOf, type SignIn, signInFile } from "./sign-in.ts";

interface Login {
  /** For a server that does not register clients by itself. */
  client?: SignIn["client"];
  scope?: string;
  /** The local port that the browser is redirected to. 0 is any free port. */
  port: number;
}

/** The server's 401 says where to sign in, which need not be a well-known address. */
async function challengeOf(url: URL) {
  const response = await fetch(url, {
    method: "POST",
    headers: {
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 0, method: "ping" }),
    signal: AbortSignal.timeout(30 * SECOND),
  });
  await response.body?.cancel();
  return extractWWWAuthenticateParams(response);
}

/** Resolves with the query of the redirect that belongs to this sign-in. */
function awaitRedirect(
  server: Server,
  state: string,
): Promise<URLSearchParams> {
  return new Promise((resolve) => {
    server.on("request", (request, response) => {
      const query = new URLSearchParams(request.url?.replace(/^[^?]*/, ""));
      const isOurs = query.get("state") === state;
      response.writeHead(isOurs ? 200 : 404, { "content-type": "text/plain" });
      if (!isOurs) response.end("This is not the sign-in that was started.");
      else response.end("Go back to the terminal.", () => resolve(query));
    });
  });
}

function printLink(page: URL): void {
  console.log(`Open this in a browser:\n${page.href}`);
}

/** Sends a person to the server's sign-in, and stores the tokens. Returns the path of their file. */
export async function login(url: URL, options: Login): Promise<string> {
  const server = createServer();
  try {
    await once(server.listen(options.port, "127.0.0.1"), "listening");
    const { port } = server.address() as AddressInfo;
    const redirectUrl = `http://127.0.0.1:${port}/callback`;
    const state = randomUUID();
    const provider = {
      ...providerOf(url, { redirectUrl, client: options.client }, printLink),
      state: () => state,
    };
    const { resourceMetadataUrl, scope } = await challengeOf(url);
    const asked = {
      serverUrl: url,
      resourceMetadataUrl,
      scope: options.scope ?? scope,
    };
    await auth(provider, asked);
    const query = await pTimeout(awaitRedirect(server, state), {
      milliseconds: 10 * MINUTE,
      message: "Nobody signed in within 10 minutes.",
    });
    const authorizationCode = query.get("code");
    if (!authorizationCode) {
      throw new Error(`The server said ${JSON.stringify(query.get("error"))}.`);
    }
    const iss = query.get("iss") ?? undefined;
    await auth(provider, { ...asked, authorizationCode, iss });
    return signInFile(url);
  } catch (cause) {
    const message = `The sign-in to ${url.origin} failed. ${messageOf(cause)}`;
    throw new Refusal("unavailable", message, { cause });
  } finally {
    server.close().closeAllConnections();
  }
}
