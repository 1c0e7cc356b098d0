import { once } from "node:events";
import { createConnection, createServer } from "node:net";

/** An address that can be led to another Redis, as a managed one's is. */
export async function stableAddress(first) {
  let target = first;
  const sockets = new Set();
  const proxy = createServer((client) => {
    const server = createConnection(target.port, "127.0.0.1");
    for (const [one, other] of [
      [client, server],
      [server, client],
    ]) {
      sockets.add(one);
      one.setNoDelay().pipe(other);
      one.on("error", () => {}).on("close", () => other.destroy());
    }
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  const cut = () => {
    for (const socket of sockets) socket.destroy();
    sockets.clear();
  };
  return {
    url: `redis://127.0.0.1:${proxy.address().port}`,
    /** With `keepOld`, connections that are open stay where they were, as when a name is changed in DNS. */
    leadTo(next, { keepOld = false } = {}) {
      target = next;
      if (!keepOld) cut();
    },
    close() {
      proxy.close();
      cut();
    },
  };
}
