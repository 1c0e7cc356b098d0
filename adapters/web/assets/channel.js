// A browser allows only six connections to a host, so one tab listens and forwards to the others.
import { privateAddress, publicAddress } from "./address.js";

const RETRY_MS = 1000;
const HIDDEN_POLL_MS = 5000;
const TIMEOUT_MS = 16_000;

const address = new URL("../live", publicAddress(import.meta.url));

function listen(send) {
  const source = new EventSource(privateAddress(address.href));
  let timeout;
  const onLost = () => {
    clearTimeout(timeout);
    source.close();
    send("lost");
    setTimeout(() => listen(send), RETRY_MS);
  };
  const resetTimeout = () => {
    clearTimeout(timeout);
    timeout = setTimeout(onLost, TIMEOUT_MS);
  };
  source.onerror = onLost;
  source.onmessage = ({ data }) => {
    resetTimeout();
    send(data);
    if (navigator.locks || !document.hidden) return;
    // Tabs that cannot share a stream would use up the connections, so a hidden one polls instead.
    clearTimeout(timeout);
    source.close();
    setTimeout(() => listen(send), HIDDEN_POLL_MS);
  };
  resetTimeout();
}

/** `onMessage` gets the topics that changed, or `all`, `beat` or `lost`. */
export function subscribe(onMessage) {
  // Web Locks are available only over HTTPS or on localhost.
  if (!navigator.locks) return listen(onMessage);
  const tabs = new BroadcastChannel(address.href);
  tabs.onmessage = ({ data }) => onMessage(data);
  navigator.locks.request(address.href, () => {
    listen((message) => {
      onMessage(message);
      tabs.postMessage(message);
    });
    return new Promise(() => {});
  });
}
