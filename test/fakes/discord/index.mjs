import { driverOf } from "../driver.mjs";
import { Loopback } from "../loopback.mjs";
import { discordApi } from "./api.mjs";
import { Gateway } from "./gateway.mjs";
import { CHANNELS, GROUPS, Guild, TOKEN, USERS } from "./guild.mjs";
import { People, snapshot } from "./people.mjs";

export async function startDiscord(options = {}) {
  const guild = new Guild(options);
  const gateway = new Gateway(guild);
  const loopback = new Loopback();
  await loopback.listen(discordApi(guild), (one) => gateway.accept(one));
  guild.socketUrl = loopback.socketUrl;
  const people = new People(guild, gateway, loopback);
  const inChannels = ({ deleted, onlyFor, channel }) =>
    !deleted && !onlyFor && !guild.channels.get(channel).user;
  const setMember = (id, member) => {
    const channel = Object.assign(guild.channels.get(id), { member });
    gateway.broadcast("CHANNEL_UPDATE", guild.wireChannel(channel));
  };

  return driverOf(loopback, {
    name: "discord",
    env: { DISCORD_TOKEN: TOKEN, DISCORD_API_URL: `${loopback.url}/api` },
    users: USERS,
    channels: CHANNELS,
    groups: GROUPS,
    setMembers: (group, users) => guild.groups.set(group, users),
    guild,
    get connected() {
      return gateway.connected;
    },

    messages: (channel) =>
      (channel
        ? guild.visible(channel)
        : guild.messages.filter(inChannels)
      ).map(snapshot),
    dms: (user) => guild.visible(guild.dmWith(user).id).map(snapshot),
    click: (...what) => people.click(...what),
    submit: (...what) => people.submit(...what),
    command: (...what) => people.command(...what),

    deleteMessage({ id }) {
      guild.messages.find((one) => one.id === id).deleted = true;
    },
    closeDms: (user) => guild.closedDms.add(user),
    openDms: (user) => guild.closedDms.delete(user),
    invite: (channel) => setMember(channel, true),
    kick: (channel) => setMember(channel, false),
    archiveThread({ locked = false } = {}) {
      guild.channels.get(CHANNELS.thread).thread = { archived: true, locked };
    },
    blockLink: (link) => guild.harmful.push(link),
    revoke: (permission) => guild.permissions.delete(permission),
    revokeTokens() {
      guild.token = undefined;
    },
    dropSockets: () => gateway.drop(),
    refreshSockets: () => gateway.refresh(),
  });
}
