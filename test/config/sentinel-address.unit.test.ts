import { expect, test } from "vitest";
import { maskText } from "../../src/calls/masking.ts";
import { parseSentinelAddress } from "../../src/config/sentinel-address.ts";
import { settingsFrom } from "../../src/config/settings.ts";
import { describeAddress } from "../../src/ledger/redis/connection.ts";

const WHOLE =
  "REDISS+Sentinel://desk:hunter%2F@:2@one:1, [::1]:2,three/My%20Primary/3?sentinel_username=watch&SENTINEL_PASSWORD=hunter+3==&sentinel_tls=False&tls_ca=/etc/ca.pem";

test("every part of an address is read", () => {
  expect(parseSentinelAddress(WHOLE)).toEqual({
    sentinels: [
      { host: "one", port: 1 },
      { host: "::1", port: 2 },
      { host: "three", port: 26379 },
    ],
    name: "My Primary",
    db: 3,
    username: "desk",
    password: "hunter/@:2",
    sentinelUsername: "watch",
    sentinelPassword: "hunter+3==",
    tls: true,
    sentinelTls: false,
    caFile: "/etc/ca.pem",
  });
});

test("an address is described without its passwords", () => {
  expect(describeAddress(WHOLE)).toBe(
    "rediss+sentinel://one:1,[::1]:2,three:26379/My Primary",
  );
});

test("both passwords are masked in any text", () => {
  const text =
    "at redis+sentinel://:hunter22@a:1,b:2/desk?sentinel_password=hunter33";
  expect(maskText(text)).not.toContain("hunter");
});

test.each([
  [":hunter@one:1", /must end in the name/],
  [":hunter@/desk", /Sentinel 1/],
  [":hunter@one:1,,two:2/desk", /Sentinel 2/],
  [":hunter@one:1;two:2/desk", /Sentinel 1/],
  [":hunter@one:1,two:70000/desk", /Sentinel 2/],
  [":hunter@one:1/desk/first", /database's number/],
  ["hunter@one:1/desk", /colon before its password/],
  ["desk:12/hunter@one:1/desk", /\/ as %2F/],
  ["desk:12?hunter@one:1/desk", /\? as %3F/],
  [":hunter%@one:1/desk", /% as %25/],
  ["one:1/desk?sentinel_password=a&hunter", /option other than.*& as %26/],
  [
    "one:1/desk?sentinelPassword=hunter",
    /option other than.*sentinel_password/,
  ],
  ["one:1/desk?sentinel_password=hunter&sentinel_password=b", /twice/],
  ["one:1/desk?sentinel_tls=hunter", /sentinel_tls=true or/],
  ["one:1/desk?tls_ca=ca.pem", /no TLS/],
])("%s is refused with its fix, and not quoted", (rest, fix) => {
  for (const name of ["REDIS_URL", "DESK_QUEUE_URL"]) {
    const read = () => settingsFrom({ [name]: `redis+sentinel://${rest}` }, []);
    expect(read).toThrow(fix);
    expect(read).toThrow(new RegExp(`^${name} (?!.*hunter)`));
  }
});
