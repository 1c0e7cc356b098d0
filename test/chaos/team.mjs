export const AGENT = "shopkeeper";
/** The agent of the trials. */
export const KEEPER = "keeper";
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

const ID_OF_CHANNEL = {
  slack: slackChannel,
  discord: discordChannel,
  telegram: telegramChannel,
};

export function addChannels(fakes) {
  for (const { name, workspace, guild, world } of Object.values(fakes)) {
    for (const number of numbers) {
      const id = ID_OF_CHANNEL[name](number);
      const channel = { id, name: `shop${number}`, member: true };
      (workspace ?? guild ?? world).channels.set(id, channel);
    }
  }
}

/** People who approve in one trial, and are then removed. */
export function tempsOf({ changes }) {
  return Array.from({ length: Math.ceil(changes / 4) }, (_, n) => `temp${n}`);
}

export function teamFile({ fakes, files, options, receiver }) {
  const ids = (idOf) =>
    Object.values(fakes).map((fake) => `${fake.name}: "${idOf(fake)}"`);
  const temps = tempsOf(options).filter((one) => !files.removed.includes(one));
  const people = [
    ...PEOPLE.map((name) => [name, ids(({ users }) => users[name])]),
    ...temps.map((name) => [name, []]),
  ].map(
    ([name, all]) => `  ${name}: { ${[...all, "digest: off"].join(", ")} }`,
  );
  const channels = numbers.map(
    (number) =>
      `  shop${number}: { slack: ${slackChannel(number)}, discord: "${discordChannel(number)}", telegram: ${telegramChannel(number)} }`,
  );
  const keyholders = temps.filter((one) => !files.demoted.includes(one));
  return `policy: policy.yaml
people:
${people.join("\n")}
managers: [${MANAGER}]
groups:
  keyholders: [${[MANAGER, ...keyholders]}]
channels:
${channels.join("\n")}
agents:
  ${KEEPER}: { max_open: 100000 }
  ${AGENT}:
    max_open: 100000
    webhook: { url: "${receiver.url}", secret_env: WEBHOOK_SECRET }
`;
}

export function policyFile({ blocked }) {
  const rules = Object.entries(QUORUMS).flatMap(([name, quorum]) =>
    numbers.map(
      (number) =>
        `  - { match: "shop${number}.${name}*", action: require_approval, approvers: [${APPROVERS}], quorum: ${quorum}, channel: shop${number} }`,
    ),
  );
  const blocks = blocked.map(
    (connector) => `  - { match: "${connector}.*", action: block }`,
  );
  // An approval that lapsed after the workers had stopped would leave its card behind.
  return `policy: { default_mode: risk }
approvals: { collect_within: 24h }
policies:
${[...blocks, ...rules].join("\n")}
  - { match: "vault*.open", action: require_approval, approvers: [keyholders], channel: shop1 }
  - { match: "vault*.lend", action: require_approval, channel: shop1, grant: { up_to: 1h, same: [to], calls: 1 } }
  - { match: "vault*.look", action: always_run }
  - { match: "vault*.spend", action: always_run, limit: { calls: 1, per: 30d, by: to } }
  - { match: "vault*.spend", action: block }
  - { match: mail.send, action: require_approval, channel: shop0, grant: { up_to: 1h, same: [to], calls: ${GRANT_CALLS} } }
  - match: till.credit
    action: always_run
    limit:
      - { calls: ${LIMIT.calls}, per: 30d, by: customer }
      - { sum: amount, max: ${LIMIT.amount}, per: 30d, by: customer }
  - { match: till.credit, action: block }
`;
}
