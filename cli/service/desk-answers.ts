import { send } from "../../adapters/agent/client/connection.ts";

/** Whether any desk answers at the address. No token is sent. */
export async function deskAnswersAt(url: string): Promise<boolean> {
  const reply = await send(
    { url, token: "none" },
    { method: "GET", path: "/healthz" },
  ).catch(() => undefined);
  return reply?.body.status === "ok";
}
