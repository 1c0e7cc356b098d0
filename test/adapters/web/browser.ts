import { afterAll, beforeAll, onTestFinished } from "vitest";
import { launchChromium } from "../../../scripts/chromium.mjs";
import { startService } from "../../support/service.mjs";

export const TEAM = `
people:
  lead: { timezone: Europe/Lisbon }
  cfo: {}
  dev: {}
managers: [lead]
`;

const POLICY = `
policy: { default_mode: risk }
policies:
  - { match: stripe.*, action: require_approval, approvers: [lead, cfo], quorum: 2 }
`;

/** One service and one Chromium for a test file. Each `open` is a new browser with no cookies. */
export function useBrowser(policy = POLICY, team = TEAM) {
  let browser;
  let calls = 0;
  const people = new Map();
  const web = {
    async open(options) {
      const context = await browser.newContext({
        baseURL: web.service.url,
        ...options,
      });
      onTestFinished(() => context.close());
      return context.newPage();
    },
    async person(name) {
      if (!people.has(name)) people.set(name, await web.service.person(name));
      return people.get(name);
    },
    link: async (person) => (await person.post("/v1/sign-in-links")).body.url,
    async signIn(who, options) {
      const page = await web.open(options);
      await page.goto(
        await web.link(typeof who === "string" ? await web.person(who) : who),
      );
      await press(page, "Sign in");
      return page;
    },
    /** Holds a call that no other test has made. */
    async hold(more = {}) {
      calls += 1;
      const call = {
        connector: "gmail",
        action: "send",
        account: `a${calls}`,
        args: { to: "x@example.org" },
        ...more,
      };
      const ask = () => web.agent.post("/v1/calls", call);
      const { execution_id, approval_url } = (await ask()).body;
      const status = async () =>
        (await web.agent.get(`/v1/calls/${execution_id}`)).body.status;
      return { id: execution_id, url: approval_url, ask, status };
    },
  };
  beforeAll(async () => {
    [browser, web.service] = await Promise.all([
      launchChromium(),
      startService({ team, policy }),
    ]);
    web.agent = await web.service.agent();
  });
  afterAll(() => Promise.all([browser?.close(), web.service?.close()]));
  return web;
}

/** Presses a form's button, and waits for the page that answers. */
export async function press(within, name) {
  const page = within.page?.() ?? within;
  const loaded = page.waitForEvent("load");
  await within.getByRole("button", { name, exact: true }).click();
  await loaded;
}

export const textOf = (page) => page.locator("main").innerText();
export const buttonsOf = (page) =>
  page.locator("main").getByRole("button").allInnerTexts();
