// A server's OAuth sign-in, as it is stored and kept fresh. login.ts makes one.
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import {
  type AuthProvider,
  auth,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
} from "@modelcontextprotocol/client";
import { lock } from "proper-lockfile";
import { userFolder } from "../../../../src/config/user-folder.ts";
import { objectIn } from "../../../../src/input/json.ts";
import { Refusal } from "../../../../src/refusal.ts";

export interface SignIn {
  redirectUrl: string;
  client?: StoredOAuthClientInformation;
  discovery?: OAuthDiscoveryState;
  tokens?: StoredOAuthTokens;
}

export function signInFile(url: URL): string {
  const hash = createHash("sha256").update(url.href).digest("hex");
  const name = `${url.hostname.replace(/[^\w.-]/g, "")}-${hash.slice(0, 12)}`;
  return join(userFolder("config"), "mcp", `${name}.json`);
}

function save(file: string, signIn: SignIn): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const draft = `${file}.${process.pid}`;
  writeFileSync(draft, JSON.stringify(signIn), { mode: 0o600 });
  renameSync(draft, file);
}

function load(url: URL): SignIn | undefined {
  const file = signInFile(url);
  if (!existsSync(file)) return undefined;
  return objectIn(readFileSync(file, "utf8")) as SignIn | undefined;
}

/** Nothing is stored until there are tokens, so a sign-in that fails leaves the last one whole. */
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
      save(signInFile(url), signIn);
    },
  };
}

/** A refresh token may work only once, so gates that share a sign-in refresh it in turn. */
async function refresh(url: URL, refused: string | undefined): Promise<void> {
  const release = await lock(signInFile(url), {
    retries: { retries: 100, minTimeout: 50, maxTimeout: 250 },
    onCompromised: () => {},
  });
  try {
    const signIn = load(url);
    if (signIn && signIn.tokens?.access_token !== refused) return;
    const provider = signIn && providerOf(url, signIn, () => {});
    const result = provider && (await auth(provider, { serverUrl: url }));
    if (result !== "AUTHORIZED") throw new Error("It needs a person.");
  } finally {
    await release();
  }
}

/** It reads the file for each request, so a running gate takes up a new sign-in. */
export function storedSignIn(url: URL): AuthProvider {
  let given: string | undefined;
  return {
    async token() {
      given = load(url)?.tokens?.access_token;
      return given;
    },
    onUnauthorized: () =>
      refresh(url, given).catch((cause) => {
        throw new Refusal(
          "unauthenticated",
          `The server at ${url.origin} wants a sign-in. Whoever runs the gate can give \`desk mcp\` a --header, or run \`desk mcp --url URL --login\`.`,
          { cause },
        );
      }),
  };
}
