import { driverOf } from "../driver.mjs";
import { Loopback } from "../loopback.mjs";
import { slackApi } from "./api.mjs";
import { People, snapshot } from "./people.mjs";
import { SocketMode } from "./socket-mode.mjs";
import { CHANNELS, GROUPS, TOKENS, USERS, Workspace } from "./workspace.mjs";

export async function startSlack(options = {}) {
  const workspace = new Workspace(options);
  const socketMode = new SocketMode();
  const loopback = new Loopback();
  await loopback.listen(slackApi(workspace), (one) => socketMode.accept(one));
  workspace.url = loopback.url;
  workspace.socketUrl = loopback.socketUrl;
  const people = new People(workspace, socketMode, loopback);
  const inChannels = ({ deleted, onlyFor, channel }) =>
    !deleted && !onlyFor && !channel.startsWith("D");

  return driverOf(loopback, {
    name: "slack",
    env: {
      SLACK_BOT_TOKEN: TOKENS.bot,
      SLACK_APP_TOKEN: TOKENS.app,
      SLACK_API_URL: `${loopback.url}/api/`,
    },
    users: USERS,
    channels: CHANNELS,
    groups: GROUPS,
    setMembers: (group, users) => workspace.groups.set(group, users),
    workspace,
    get connected() {
      return socketMode.connected;
    },

    messages: (channel) =>
      (channel
        ? workspace.visible(channel)
        : workspace.messages.filter(inChannels)
      ).map(snapshot),
    dms: (user) => workspace.visible(workspace.dmWith(user).id).map(snapshot),
    click: (...what) => people.click(...what),
    submit: (...what) => people.submit(...what),
    command: (...what) => people.command(...what),
    openHome: (...what) => people.openHome(...what),
    home: (user) => people.form(workspace.homes.get(user)),

    deleteMessage({ id }) {
      workspace.messages.find((one) => one.id === id).deleted = true;
    },
    closeDms: (user) => workspace.closedDms.add(user),
    openDms: (user) => workspace.closedDms.delete(user),
    invite(channel) {
      workspace.channels.get(channel).member = true;
    },
    kick(channel) {
      workspace.channels.get(channel).member = false;
    },
    revoke: (scope) => workspace.scopes.delete(scope),
    revokeTokens() {
      workspace.tokens = {};
    },
    dropSockets: () => socketMode.drop(),
    refreshSockets: () => socketMode.refresh(),
  });
}
