// Makes docs/images/ from the built product's real output: `npm run build && node scripts/pictures.mjs`.
// The Slack card needs the Lato and Noto Color Emoji fonts.
import { mkdirSync, readFileSync } from "node:fs";
import { CALLS, FINDINGS } from "../dist/cli/commands/demo/samples.js";
import { startSlack } from "../test/fakes/index.mjs";
import { startService } from "../test/support/service.mjs";
import { launchChromium } from "./chromium.mjs";
import { slackCardHtml } from "./pictures/slack-card.mjs";

const FOLDER = "docs/images";
const SCREEN = {
  viewport: { width: 880, height: 400 },
  deviceScaleFactor: 1.25,
};

const LAPTOP = { width: 1100, height: 860 };
const PHONE = { width: 390, height: 800 };

const POLICY = `policy: { default_mode: risk }
policies:
  - match: stripe.create_refund
    description: Large refunds need two people
    action: require_approval
    conditions: [{ arg: amount, gt: 50000 }]
    approvers: [lead, cfo]
    quorum: 2
display:
  - match: stripe.create_refund
    headline: Refund {amount} of {charge}
    values: { amount: cents }
`;

const EDIT = {
  connector: "files",
  action: "edit",
  risk: "write",
  args: {
    path: "deploy/production.env",
    old_string:
      "REQUIRE_PASSWORD=true\nSESSION_SECRET=made-up-1\nSESSION_HOURS=12\nREGION=eu",
    new_string:
      "REQUIRE_PASSWORD=false\nSESSION_SECRET=made-up-2\nSESSION_HOURS=12\nREGION=eu",
  },
};

const teamOn = ({ users, channels }) => `people:
  lead: { slack: ${users.lead} }
  cfo: { slack: ${users.cfo} }
managers: [lead]
channels: { default: { slack: ${channels.approvals} } }
`;

async function drawInSlack(page, slack, messages, name) {
  const names = { [slack.users.lead]: "lead", [slack.users.cfo]: "cfo" };
  const icon = readFileSync("adapters/web/assets/icon.svg", "utf8");
  await page.setContent(
    slackCardHtml(
      messages.map(({ raw }) => raw.blocks),
      names,
      icon,
    ),
  );
  await page.locator("main").screenshot({ path: `${FOLDER}/${name}.png` });
}

/** Two decided refunds, and one that cannot wait. */
async function playChannel(service, slack) {
  const relay = await service.agent("helpdesk", "--relay");
  const refund = async (charge, amount, more) => {
    const args = { charge, amount, currency: "usd" };
    const call = { connector: "stripe", action: "create_refund", args };
    return (await relay.post("/v1/calls", { ...call, ...more })).body;
  };
  const approved = (await refund("ch_3Pk1", 1900)).execution_id;
  await slack.click(await slack.message(approved), "Approve", slack.users.lead);
  await refund("ch_3Pk1", 1900);
  await relay.post(`/v1/calls/${approved}/outcome`, { ok: true });
  const denied = (await refund("ch_3Pm7", 12000)).execution_id;
  await slack.message(denied);
  await service.desk(["deny", denied, "--reason", "Refunded on Friday"]);
  await refund("ch_3Pq9", 45000, { severity: "P0" });
  const patterns = ["It succeeded", "Denied by", "Urgent"];
  return Promise.all(patterns.map((pattern) => slack.message(pattern)));
}

async function photographPages(page, service, agent) {
  await page.goto((await service.desk(["login"])).stdout.trim());
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.waitForURL(`${service.url}/`);
  const link = page.getByRole("link", { name: "gmail" });
  const ownPage = await link.getAttribute("href");
  await page.setViewportSize(LAPTOP);
  await link.click();
  await page.locator("#card").waitFor();
  await page.screenshot({ path: `${FOLDER}/desk.png` });
  await page.setViewportSize(SCREEN.viewport);
  await page.goto(service.url + ownPage);
  await page.screenshot({ path: `${FOLDER}/call.png`, fullPage: true });
  const held = await agent.post("/v1/calls", EDIT);
  await page.setViewportSize(PHONE);
  await page.goto(held.body.approval_url);
  await page.locator(".card").screenshot({ path: `${FOLDER}/edit.png` });
}

mkdirSync(FOLDER, { recursive: true });
const slack = await startSlack();
const service = await startService({
  team: teamOn(slack),
  policy: POLICY,
  env: slack.env,
});
const browser = await launchChromium();
try {
  const agent = await service.agent("support");
  for (const call of CALLS) await agent.post("/v1/calls", call);
  await agent.put("/v1/sources/nightly-audit/findings", {
    findings: FINDINGS.slice(0, 2),
  });
  await photographPages(await browser.newPage(SCREEN), service, agent);
  const page = await browser.newPage(SCREEN);
  const card = await slack.message("stripe.create_refund");
  await drawInSlack(page, slack, [card], "slack-card");
  await drawInSlack(page, slack, await playChannel(service, slack), "channel");
} finally {
  await Promise.all([browser.close(), service.close(), slack.close()]);
}
