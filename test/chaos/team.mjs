export const AGENT = "shopkeeper";
export const MANAGER = "lead";
export const APPROVERS = [MANAGER, "cfo", "oncall"];
/** `dev` is in the team file but approves nothing. The fakes' `stranger` is not in it at all. */
export const PEOPLE = [...APPROVERS, "dev"];

/** With this many, each channel fills at about the message a second that the real platforms allow. */
export const CHANNELS = 16;
export const QUORUMS = { refund: 1, payout: 2 };
export const GRANT_CALLS = 8;
/** For each customer. */
export const LIMIT = { calls: 4, amount: 100 };

const numbers = [...Array(CHANNELS).keys()];
const slackChannel = (number) => `C0SHOP${number}`;
const discordChannel = (number) => `14000000000000002${10 + number}`;
const telegramChannel = (number) => `-10014000002${10 + number}`;

export function addChannels({ slack, discord, telegram }) {
  for (const number of numbers) {
    const add = (channels, id) =>
      channels.set(id, { id, name: `shop${number}`, member: true });
    add(slack.workspace.channels, slackChannel(number));
    add(discord.guild.channels, discordChannel(number));
    add(telegram.world.channels, telegramChannel(number));
  }
}

export function teamFile({ slack, discord, telegram }) {
  const people = PEOPLE.map(
    (name) =>
      `  ${name}: { slack: ${slack.users[name]}, discord: "${discord.users[name]}", telegram: ${telegram.users[name]}, digest: off }`,
  );
  const channels = numbers.map(
    (number) =>
      `  shop${number}: { slack: ${slackChannel(number)}, discord: "${discordChannel(number)}", telegram: ${telegramChannel(number)} }`,
  );
  return `people:
${people.join("\n")}
managers: [${MANAGER}]
channels:
${channels.join("\n")}
agents:
  ${AGENT}: { max_open: 100000 }
`;
}

export function policyFile() {
  const rules = Object.entries(QUORUMS).flatMap(([name, quorum]) =>
    numbers.map(
      (number) =>
        `  - { match: "shop${number}.${name}*", action: require_approval, approvers: [${APPROVERS}], quorum: ${quorum}, channel: shop${number} }`,
    ),
  );
  // An approval that lapsed after the workers had stopped would leave its card behind.
  return `policy: { default_mode: risk }
approvals: { collect_within: 24h }
policies:
${rules.join("\n")}
  - { match: mail.send, action: require_approval, channel: shop0, grant: { up_to: 1h, same: [to], calls: ${GRANT_CALLS} } }
  - match: till.credit
    action: always_run
    limit:
      - { calls: ${LIMIT.calls}, per: 30d, by: customer }
      - { sum: amount, max: ${LIMIT.amount}, per: 30d, by: customer }
  - { match: till.credit, action: block }
`;
}
