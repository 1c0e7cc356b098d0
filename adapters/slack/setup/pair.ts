import { type SlashCommand, SocketModeReceiver } from "@slack/bolt";
import { messageOf, Refusal } from "../../../src/refusal.ts";
import {
  isCode,
  PAIRED,
  type Pairing,
  type PairingRequest,
  typeInChannel,
  WRONG_CODE,
} from "../../chat/pairing.ts";
import { clientOptions, type SlackSettings, silence } from "../web-api.ts";

interface Envelope {
  type: string;
  body: SlashCommand;
  ack(response?: { text: string }): Promise<void>;
}

type Client = SocketModeReceiver["client"];

/** Slack gives each click to any one connection, so a second one would swallow the service's. */
async function connectAlone(client: Client): Promise<void> {
  let connections = 1;
  client.once("ws_message", (hello: string) => {
    connections = JSON.parse(hello).num_connections ?? 1;
  });
  await client.start().catch((error: unknown) => {
    const cause = messageOf(error);
    throw new Refusal("unavailable", `Cannot connect to Slack: ${cause}`);
  });
  if (connections > 1) {
    throw new Refusal(
      "conflict",
      "Something else is connected as this Slack app, most likely `desk start`. Stop it while you pair. Or type /desk in Slack, which tells a newcomer their id, and give that with --slack-user.",
    );
  }
}

/** Listens over Socket Mode for `/desk pair CODE`, so no public address is needed. */
export async function pair(
  settings: SlackSettings,
  { code, onListening, signal }: PairingRequest,
): Promise<Pairing | undefined> {
  const { client } = new SocketModeReceiver({
    appToken: settings.appToken,
    logger: silence,
    autoReconnectEnabled: false,
    installerOptions: { clientOptions: clientOptions(settings) },
  });
  try {
    await connectAlone(client);
    if (signal.aborted) return undefined;
    return await new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => resolve(undefined));
      client.on("disconnected", () => {
        reject(new Refusal("unavailable", "Slack hung up. Run this again."));
      });
      client.on("slack_event", async ({ type, body, ack }: Envelope) => {
        if (type !== "slash_commands") return;
        const fits = isCode(body.text.replace(/^\W*pair/i, ""), code);
        await ack({ text: fits ? PAIRED : WRONG_CODE }).catch(() => {});
        if (!fits) return;
        const isDm = /^(directmessage|mpdm-)/.test(body.channel_name);
        const channel = isDm ? undefined : body.channel_id;
        resolve({ user: body.user_id, channel });
      });
      onListening(
        typeInChannel("Slack", "/invite @desk", `/desk pair ${code}`),
      );
    });
  } finally {
    await client.disconnect();
  }
}
