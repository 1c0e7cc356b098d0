// Loaded into the hook by `RECORD=1 npm run test:agents`: it keeps each event in the test's HOME.
const { appendFileSync } = require("node:fs");
const consumers = require("node:stream/consumers");

const { text } = consumers;
consumers.text = async (stream) => {
  const event = await text(stream);
  appendFileSync(`${process.env.HOME}/events.jsonl`, `${event.trim()}\n`);
  return event;
};
