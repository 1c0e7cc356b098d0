import { once } from "node:events";
import { createConnection, type NetConnectOpts } from "node:net";

export async function isListening(address: NetConnectOpts): Promise<boolean> {
  const connection = createConnection(address);
  const listening = await once(connection, "connect").then(
    () => true,
    () => false,
  );
  connection.destroy();
  return listening;
}
