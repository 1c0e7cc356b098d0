// Makes docs/images/ from the built product's real output: `npm run build && node scripts/pictures.mjs`.
import { mkdirSync, readFileSync } from "node:fs";
import { CALLS, FINDINGS } from "../dist/cli/commands/demo/samples.js";
import { startSlack } from "../test/fakes/index.mjs";
import { startService } from "../test/support/service.mjs";
import { launchChromium } from "./chromium.mjs";
import { slackCardHtml } from "./pictures/slack-card.mjs";

const FOLDER = "docs/images";
const SCREEN = {
  viewport: { width: 800, height: 400 },
  deviceScaleFactor: 1.25,
};

const POLICY = `policy: { default_mode: risk }
policies:
  - match: stripe.create_refund
    description: Large refunds need two people
    action: require_approval
    conditions: [{ arg: amount, gt: 50000 }]
    approvers: [lead, cfo]
    quorum: 2
`;

const teamOn = ({ users, channels }) => `people:
  lead: { slack: ${users.lead} }
  cfo: { slack: ${users.cfo} }
managers: [lead]
channels: { default: { slack: ${channels.approvals} } }
`;

async function drawSlackCard(page, slack) {
  const card = await slack.message("stripe.create_refund");
  const names = { [slack.users.lead]: "lead", [slack.users.cfo]: "cfo" };
  const icon = readFileSync("adapters/web/assets/icon.svg", "utf8");
  await page.setContent(slackCardHtml(card.raw.blocks, names, icon));
  await page.locator("main").screenshot({ path: `${FOLDER}/slack-card.png` });
}

async function photographPages(page, service) {
  await page.goto((await service.desk(["login"])).stdout.trim());
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.waitForURL(`${service.url}/`);
  await page.screenshot({ path: `${FOLDER}/desk.png`, fullPage: true });
  await page.locator(".row", { hasText: "gmail" }).getByRole("link").click();
  await page.waitForURL(/calls/);
  await page.screenshot({ path: `${FOLDER}/call.png`, fullPage: true });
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
  await photographPages(await browser.newPage(SCREEN), service);
  await drawSlackCard(await browser.newPage(SCREEN), slack);
} finally {
  await Promise.all([browser.close(), service.close(), slack.close()]);
}
