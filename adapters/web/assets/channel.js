// A browser allows six connections to a host, so one tab listens and tells the others.
import { privateAddress, publicAddress } from "./address.js";

const RETRY_MS = 1000;
const HIDDEN_REST_MS = 5000;
const SILENCE_MS = 16_000;

const address = new URL("../live", publicAddress(import.meta.url));

function listen(tell) {
  const source = new EventSource(privateAddress(address.href));
  let silence;
  const lose = () => {
    clearTimeout(silence);
    source.close();
    tell("lost");
    setTimeout(() => listen(tell), RETRY_MS);
  };
  const expectMore = () => {
    clearTimeout(silence);
    silence = setTimeout(lose, SILENCE_MS);
  };
  source.onerror = lose;
  source.onmessage = ({ data }) => {
    expectMore();
    tell(data);
    if (navigator.locks || !document.hidden) return;
    // Tabs that cannot share a stream would use up the connections, so a hidden one only looks in.
    clearTimeout(silence);
    source.close();
    setTimeout(() => listen(tell), HIDDEN_REST_MS);
  };
  expectMore();
}

/** `hear` gets the topics that changed, or `all`, `beat` or `lost`. */
export function subscribe(hear) {
  // Locks need HTTPS or this machine.
  if (!navigator.locks) return listen(hear);
  const tabs = new BroadcastChannel(address.href);
  tabs.onmessage = ({ data }) => hear(data);
  navigator.locks.request(address.href, () => {
    listen((news) => {
      hear(news);
      tabs.postMessage(news);
    });
    return new Promise(() => {});
  });
}
