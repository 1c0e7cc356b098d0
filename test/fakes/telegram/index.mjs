import { driverOf } from "../driver.mjs";
import { Loopback } from "../loopback.mjs";
import { Rejection } from "../rejection.mjs";
import { telegramApi } from "./api.mjs";
import { People } from "./people.mjs";
import { snapshot } from "./reading.mjs";
import { CHANNELS, TOKEN, USERS, World } from "./world.mjs";

/** A bot that is handling its updates has no poll open. */
const POLL_GAP_MS = 3000;

export async function startTelegram() {
  const world = new World();
  const loopback = new Loopback();
  await loopback.listen(telegramApi(world), (socket) => socket.terminate());
  const people = new People(world, loopback);
  const setGroup = (id, change) =>
    Object.assign(world.channels.get(id), change);

  return driverOf(loopback, {
    name: "telegram",
    env: { TELEGRAM_TOKEN: TOKEN, TELEGRAM_API_URL: loopback.url },
    users: USERS,
    channels: CHANNELS,
    world,
    get connected() {
      return (
        Boolean(world.endPoll) || Date.now() - world.polledAt < POLL_GAP_MS
      );
    },

    messages: (channel) => world.visible(channel).map(snapshot),
    dms: (user) => world.visible(user).map(snapshot),
    click: (...what) => people.click(...what),
    press: (...what) => people.press(...what),
    say: (...what) => people.say(...what),
    submit: (...what) => people.submit(...what),
    command: (...what) => people.command(...what),

    deleteMessage({ channel, id }) {
      world.find(channel, id).deleted = true;
    },
    closeDms: (user) => world.closedDms.add(user),
    openDms: (user) => world.closedDms.delete(user),
    invite: (channel) => setGroup(channel, { member: true }),
    kick: (channel) => setGroup(channel, { member: false }),
    upgrade(channel, movedTo) {
      setGroup(channel, { movedTo });
      world.channels.set(movedTo, { member: true });
    },
    makeForum: (channel, { isGeneralClosed = false } = {}) =>
      setGroup(channel, { isForum: true, isGeneralClosed }),
    revokeTokens() {
      world.token = undefined;
    },
    dropSockets() {
      world.polledAt = 0;
      world.endPoll?.(new Rejection(502, "Bad Gateway"));
    },
  });
}
