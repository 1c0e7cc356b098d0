// Stores and refreshes the OAuth tokens that login.ts obtains for a server.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  type AuthProvider,
  auth,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
} from "@modelcontextprotocol/client";
import { lock } from "proper-lockfile";
import { writePrivately } from "../../../../src/config/private-file.ts";
import { userFolder } from "../../../../src/config/user-folder.ts";
import { objectIn } from "../../../../src/input/json.ts";
import { Refusal } from "../../../../src/refusal.ts";
import { sha256 } from "../../../../src/text/hash.ts";

export interface SignIn {
  redirectUrl: string;
  client?: StoredOAuthClientInformation;
  discovery?: OAuthDiscoveryState;
  tokens?: StoredOAuthTokens;
}

export function signInFile(url: URL): string {
  const host = url.hostname.replace(/[^\w.-]/g, "");
  const name = `${host}-${sha256(url.href).slice(0, 12)}`;
  return join(userFolder("config"), "mcp", `${name}.json`);
}

function load(url: URL): SignIn | undefined {
  const file = signInFile(url);
  if (!existsSync(file)) return undefined;
  return objectIn(readFileSync(file, "utf8")) as SignIn | undefined;
}

/** Nothing is stored until there are tokens, so a sign-in that fails leaves the previous one intact. */
export function providerOf(
  url: URL,
  signIn: SignIn,
  redirectToAuthorization: (page: URL) => void,
): OAuthClientProvider {
  let verifier = "";
  return {
    redirectUrl: signIn.redirectUrl,
    clientMetadata: {
      client_name: "Decision Desk",
      redirect_uris: [signIn.redirectUrl],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: "none",
    },
    redirectToAuthorization,
    clientInformation: () => signIn.client,
    saveClientInformation(client) {
      signIn.client = client;
    },
    discoveryState: () => signIn.discovery,
    saveDiscoveryState(discovery) {
      signIn.discovery = discovery;
    },
    codeVerifier: () => verifier,
    saveCodeVerifier(given) {
      verifier = given;
    },
    tokens: () => signIn.tokens,
    saveTokens(tokens) {
      signIn.tokens = tokens;
      writePrivately(signInFile(url), JSON.stringify(signIn));
    },
  };
}

/** A refresh token may work only once, so gates that share a sign-in take a lock to refresh it. */
async function refresh(
  url: URL,
  rejectedToken: string | undefined,
): Promise<void> {
  const release = await lock(signInFile(url), {
    retries: { retries: 100, minTimeout: 50, maxTimeout: 250 },
    onCompromised: () => {},
  });
  try {
    const signIn = load(url);
    if (signIn && signIn.tokens?.access_token !== rejectedToken) return;
    const provider = signIn && providerOf(url, signIn, () => {});
    const result = provider && (await auth(provider, { serverUrl: url }));
    if (result !== "AUTHORIZED") throw new Error("A person must sign in.");
  } finally {
    await release();
  }
}

/** Reads the file for each request, so that a running gate picks up a new sign-in. */
export function storedSignIn(url: URL): AuthProvider {
  let lastToken: string | undefined;
  return {
    async token() {
      lastToken = load(url)?.tokens?.access_token;
      return lastToken;
    },
    onUnauthorized: () =>
      refresh(url, lastToken).catch((cause) => {
        throw new Refusal(
          "unauthenticated",
          `The server at ${url.origin} wants a sign-in. Whoever runs the gate can give \`desk mcp\` a --header, or run \`desk mcp --url URL --login\`.`,
          { cause },
        );
      }),
  };
}
