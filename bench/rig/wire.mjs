// A bare HTTP client. On a small machine a full one would be the bottleneck, and so flatter every ratio.
import { once } from "node:events";
import { connect } from "node:net";

/** One kept-alive connection, with one request on it at a time. */
export async function openWire(url) {
  const { hostname, port } = new URL(url);
  const socket = connect({ host: hostname, port, noDelay: true });
  await once(socket, "connect");
  let received = "";
  let pending;
  socket.setEncoding("latin1").on("data", (chunk) => {
    received += chunk;
    const start = received.indexOf("\r\n\r\n") + 4;
    const length = /content-length: (\d+)/.exec(received)?.[1];
    if (start < 4 || received.length < start + Number(length)) return;
    const status = Number(received.slice(9, 12));
    const text = received.slice(start);
    received = "";
    pending.resolve({ status, text });
  });
  socket.on("error", (error) => pending?.reject(error));

  return {
    /** Resolves with the answer's text, which must come with that status. */
    async post(path, token, body, expected) {
      socket.write(
        `POST ${path} HTTP/1.1\r\nhost: ${hostname}\r\nauthorization: Bearer ${token}\r\n` +
          `content-type: application/json\r\ncontent-length: ${body.length}\r\n\r\n${body}`,
      );
      const { status, text } = await new Promise((resolve, reject) => {
        pending = { resolve, reject };
      });
      if (status !== expected) throw new Error(`${path}: ${status} ${text}`);
      return text;
    },
    close: () => socket.destroy(),
  };
}

export const openWires = (url, count) =>
  Promise.all(Array.from({ length: count }, () => openWire(url)));

/** How many times a second `work` completes, with every lane busy for `ms`. */
export async function rateOf(lanes, ms, work) {
  const start = performance.now();
  let done = 0;
  await Promise.all(
    lanes.map(async (lane) => {
      for (; performance.now() - start < ms; done++) await work(lane);
    }),
  );
  return (done * 1000) / (performance.now() - start);
}
