import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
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

/** Waits until the page takes taps again, which it refuses for a moment after a press. */
export const settled = (page) =>
  expect.poll(() => page.locator(".settling:visible").count()).toBe(0);

/** Runs `action`, and waits for the page that answers it. */
export async function navigate(page, action) {
  // A page that is still loading would fire the event first, and pass for the answer.
  await page.waitForLoadState();
  await settled(page);
  await Promise.all([page.waitForEvent("load"), action()]);
}

/** Presses a form's button, and waits for the page that answers. */
export async function press(within, name) {
  const button = within.getByRole("button", { name, exact: true });
  await button.waitFor();
  await navigate(button.page(), () => button.click());
}

/** A reload passes through a page that redirects to the session's private path, so wait for the last. */
export async function reload(page) {
  await page.reload();
  await page.locator("body[data-now]").waitFor();
  await page.waitForLoadState();
}

export const textOf = (page) => page.locator("main").innerText();
export const buttonsOf = (page) =>
  page.locator("main").getByRole("button").allInnerTexts();
