import { createServer } from "node:http";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { hashOfSecret } from "../../../src/team/tokens.ts";
import { webSession } from "../../support/web-session.ts";
import { press, textOf, useBrowser } from "./browser.ts";

const web = useBrowser();
const SCRIPTS = [true, false].map((javaScriptEnabled) => ({
  javaScriptEnabled,
}));

/** A development server on another port. Its pages link to `link`, and `/go` redirects there. */
async function otherServer(link) {
  const received = [];
  const server = createServer(({ url, headers }, response) => {
    received.push({ url, ...headers });
    if (url === "/go") response.writeHead(302, { location: link });
    else response.writeHead(200, { "content-type": "text/html" });
    response.end(`<a href="${link}" target="_blank">Card</a>`);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { port: server.address().port, received };
}

const approveOn = (page) =>
  page.getByRole("button", { name: "Approve", exact: true });

test.each(SCRIPTS)(
  "nothing that another port receives signs in, or leads to something that does (%j)",
  async (options) => {
    const hold = await web.hold();
    const page = await web.signIn("lead", options);
    const { port, received } = await otherServer(hold.url);
    const cookies = await page.context().cookies();
    const session = cookies.find(({ name }) => name === "desk_session");
    const { value: id } = cookies.find(({ name }) => name === "desk_resume");
    const paths = ["/", "/s/", `/calls/${hold.id}`, "/resume", `/resume/${id}`];
    await page.goto(`http://127.0.0.1:${port}/go`);
    await approveOn(page).waitFor();
    for (const path of paths)
      await page.goto(`http://127.0.0.1:${port}${path}`);

    const { cookie } = received.at(-1);
    expect(cookie).toContain(id);
    const learnt = [JSON.stringify(received)];
    for (const path of [...paths, "/live", `/s/${id}/`, `/s/${id}/resume`]) {
      const response = await fetch(web.service.url + path, {
        headers: {
          cookie: `${cookie}; desk_session=${id}`,
          accept: "text/html",
        },
      });
      expect(response.status).toBe(401);
      learnt.push(
        response.url,
        ...response.headers.values(),
        await response.text(),
      );
    }
    expect(learnt.join()).not.toContain(session.value);
    expect(learnt.join()).not.toContain(session.path);

    const form = await fetch(`${web.service.url}/login?code=x`, {
      headers: { cookie },
    });
    const [, _csrf] = /name="_csrf" value="([^"]+)"/.exec(await form.text());
    const approval = await fetch(hold.url, {
      method: "POST",
      headers: { cookie },
      body: new URLSearchParams({ _csrf, round: "1", action: "approve" }),
    });
    expect(approval.status).toBe(401);
    expect(await hold.status()).toBe("pending_approval");
  },
);

test.each(SCRIPTS)(
  "a card's link on another site opens signed in, in a new tab, and survives a reload (%j)",
  async (options) => {
    const hold = await web.hold();
    const page = await web.signIn("lead", options);
    const { port } = await otherServer(hold.url);
    await page.goto(`http://localhost:${port}/`);
    const opened = page.context().waitForEvent("page");
    await page.getByRole("link").click();
    const tab = await opened;
    await approveOn(tab).waitFor();
    await tab.reload();
    await approveOn(tab).waitFor();
    expect((await page.goto(hold.url)).status()).toBe(200);
    await press(tab, "Approve");
    expect(await hold.status()).toBe("approved");
  },
);

test("links that open together each reach their own call, also with an empty cache", async () => {
  const page = await web.signIn("lead");
  const openAll = async () => {
    const holds = [await web.hold(), await web.hold(), await web.hold()];
    const tabs = await Promise.all(holds.map(() => page.context().newPage()));
    await Promise.all(
      tabs.map(async (tab, index) => {
        const { id, url } = holds[index];
        await tab.goto(url, { waitUntil: "commit" });
        await tab
          .locator(`main form[action$="/calls/${id}"]`)
          .first()
          .waitFor();
        await expect.poll(() => tab.url()).toBe(url);
      }),
    );
  };
  await openAll();
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Network.clearBrowserCache");
  await openAll();
});

test("signing in again ends the earlier session, and an open tab goes on under the new one", async () => {
  const hold = await web.hold();
  const page = await web.signIn("lead");
  await page.goto(hold.url);
  const cookies = await page.context().cookies();
  const { value } = cookies.find(({ name }) => name === "desk_session");
  const tab = await page.context().newPage();
  await tab.goto(await web.link(await web.person("lead")));
  await press(tab, "Sign in");
  const headers = { cookie: `desk_session=${value}` };
  expect((await fetch(hold.url, { headers })).status).toBe(401);
  await press(page, "Approve");
  expect(await hold.status()).toBe("approved");
});

test("a browser that has lost its session's cookie is asked to sign in, and then reaches the call", async () => {
  const hold = await web.hold();
  const page = await web.signIn("lead");
  await page.context().clearCookies({ name: "desk_session" });
  expect((await page.goto(hold.url)).status()).toBe(401);
  expect(await textOf(page)).toContain("Sign in to see this");
  await page.goto(await web.link(await web.person("lead")));
  await press(page, "Sign in");
  expect(page.url()).toBe(hold.url);
});

test("a session from before private paths no longer signs in", async () => {
  const link = await web.link(await web.person("lead"));
  const code = new URL(link).searchParams.get("code");
  const redis = new Redis(web.service.redis);
  onTestFinished(() => redis.disconnect());
  const stored = await redis.get(`desk:link:${hashOfSecret(code)}`);
  await redis.set(`desk:session:${hashOfSecret("old")}`, stored);
  const headers = { cookie: "desk_session=old" };
  expect((await fetch(web.service.url, { headers })).status).toBe(401);
});

test("a program with a cookie jar uses the public addresses", async () => {
  const hold = await web.hold();
  const link = await web.link(await web.person("lead"));
  const visit = await webSession(web.service.url, link);
  await visit(`/calls/${hold.id}`);
  await visit(`/calls/${hold.id}`, { round: "1", action: "approve" });
  expect(await hold.status()).toBe("approved");
});
