import { expect, test } from "vitest";
import { MAIL, useDesks } from "../support/desk.ts";

const makeDesk = useDesks();
const policy =
  "policies: [{ match: gmail.send, action: require_approval, self_approve: false }]";
const team = `
people:
  ana: { slack: U0ANA }
  bo: { discord: "1400000000000000002" }
  cy: {}
managers: [ana, bo, cy]
`;

async function approversWhen(requester) {
  const { ask, click, tokenOf } = await makeDesk({ team, policy });
  const relay = await tokenOf({ kind: "agent", name: "relay", relay: true });
  const approvers = [];
  for (const name of ["ana", "bo", "cy"]) {
    const call = { ...MAIL, args: { to: name }, requester };
    const { execution_id: id } = await ask(call, { as: relay });
    await click(await tokenOf({ kind: "person", name }), id).then(
      () => approvers.push(name),
      (error) =>
        expect(error.message).toMatch(
          /someone else's approval|cannot tell you apart/,
        ),
    );
  }
  return approvers;
}

test.each([
  ["an unlisted Slack id", "U07QX41ZB9K", ["ana"]],
  ["one in small letters, with no digit", "uqxabzbck", ["ana"]],
  ["an unlisted Discord id", "1400000000000000009", ["bo"]],
  ["a listed id", "U0ANA", ["bo", "cy"]],
  ["a person's mail address", "Ana.Lopez@bo.example", ["bo", "cy"]],
  ["a mention", "<@U0ANA>", ["bo", "cy"]],
  ["a handle", "@cy", ["ana", "bo"]],
  ["a group", "managers", []],
  ["a name that is no account", "ursula", ["ana", "bo", "cy"]],
  ["a number, in a team without Telegram", "48211907", ["ana", "bo", "cy"]],
])(
  "with %s as the requester, only those who cannot be them approve",
  async (_, requester, approvers) => {
    expect(await approversWhen(requester)).toEqual(approvers);
  },
);
