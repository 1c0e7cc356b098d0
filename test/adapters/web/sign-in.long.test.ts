import { expect, test } from "vitest";
import { freePort } from "../../support/redis.mjs";
import { press, textOf, useBrowser } from "./browser.ts";

const web = useBrowser();

/** The fields that Approve would send. */
async function approval(page) {
  const _csrf = await page.locator("main [name=_csrf]").inputValue();
  return { _csrf, round: "1", action: "approve" };
}

/** Where the form that has Approve is sent. */
const actionOf = (page) =>
  page.locator("main form").first().getAttribute("action");

test("a call's link shows nothing until its reader signs in, and then opens", async () => {
  const hold = await web.hold();
  const page = await web.open();
  const unknown = await (await page.goto("/calls/c_0")).text();
  const response = await page.goto(hold.url);
  expect(response.status()).toBe(401);
  expect(await response.text()).toBe(unknown);
  await page.goto((await web.service.desk(["login"])).stdout.trim());
  await press(page, "Sign in");
  expect(page.url()).toBe(hold.url);
});

test("a sign-in link survives previews, and works once", async () => {
  const link = await web.link(await web.person("lead"));
  for (const method of ["GET", "HEAD"]) {
    const preview = await fetch(link, { method });
    expect(preview.headers.get("set-cookie")).not.toContain("session");
  }
  const [first, second] = [await web.open(), await web.open()];
  await Promise.all([first.goto(link), second.goto(link)]);
  await press(first, "Sign in");
  await press(second, "Sign in");
  expect(await textOf(first)).toContain("Your desk");
  expect(await textOf(second)).toContain("already used");
  expect(web.service.output).not.toContain(
    new URL(link).searchParams.get("code"),
  );
});

test("no GET or HEAD decides, pauses or signs out", async () => {
  const hold = await web.hold();
  const page = await web.signIn("lead");
  await page.goto(hold.url);
  const base = (await actionOf(page)).replace(`/calls/${hold.id}`, "");
  const query = new URLSearchParams(await approval(page));
  for (const url of [`/calls/${hold.id}`, "/pause", "/logout"].map(
    (path) => base + path,
  )) {
    await page.request.get(`${url}?${query}`);
    await page.request.head(`${url}?${query}`);
  }
  expect(await hold.status()).toBe("pending_approval");
  expect((await page.goto("/")).status()).toBe(200);
  expect(await textOf(page)).not.toContain("Paused");
});

test("a form without its token, or from another origin, is refused", async () => {
  const hold = await web.hold();
  const page = await web.signIn("lead");
  await page.goto(hold.url);
  const form = await approval(page);
  const attempts = [
    { form: { ...form, _csrf: "" } },
    { form, headers: { "sec-fetch-site": "same-site" } },
  ];
  for (const attempt of attempts) {
    expect(
      (await page.request.post(await actionOf(page), attempt)).status(),
    ).toBe(403);
  }
  const data = { action: "approve" };
  const viaApi = await page.request.post(`/v1/items/${hold.id}/actions`, {
    data,
  });
  expect(viaApi.status()).toBe(401);
  expect(await hold.status()).toBe("pending_approval");
});

test("a form drawn by one process is taken by another", async () => {
  const port = await freePort();
  await web.service.start(["--only", "api"], { DESK_PORT: String(port) });
  const hold = await web.hold();
  const page = await web.signIn("lead");
  await page.goto(hold.url);
  await page.request.post(`http://127.0.0.1:${port}${await actionOf(page)}`, {
    form: await approval(page),
  });
  expect(await hold.status()).toBe("approved");
});

test("a session ends when its person signs out, or its token is revoked", async () => {
  const page = await web.signIn("lead");
  const cookies = await page.context().cookies();
  await press(page, "Sign out");
  await page.context().addCookies(cookies);
  expect((await page.goto("/")).status()).toBe(401);

  const cfo = await web.service.person("cfo");
  const other = await web.signIn(cfo);
  await web.service.desk(["token", "revoke", cfo.token]);
  expect((await other.goto("/")).status()).toBe(401);
});

test("pages cannot be framed, cached or scripted, and their cookies are out of scripts' reach", async () => {
  const page = await web.signIn("lead");
  const headers = (await page.goto("/")).headers();
  expect(headers["content-security-policy"]).toMatch(
    /default-src 'none'.*frame-ancestors 'none'/,
  );
  expect(headers).toMatchObject({
    "cache-control": "no-store",
    "referrer-policy": "no-referrer",
  });
  expect(await page.evaluate(() => document.cookie)).toBe("");
});

test("behind https and a path, links keep the path and cookies are secure", async () => {
  const port = await freePort();
  const env = { DESK_PORT: String(port), DESK_URL: "https://desk.test/team" };
  await web.service.start(["--only", "api"], env);
  const response = await fetch(`http://127.0.0.1:${port}/login?code=x`);
  expect(response.headers.get("set-cookie")).toMatch(/^__Host-.*Secure/);
  expect(await response.text()).toContain('action="/team/login"');
});
