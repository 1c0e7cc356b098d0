import { expect, test } from "vitest";
import { parseTeam } from "../../src/team/team-file.ts";
import { linksIn } from "../../src/text/links.ts";

const hostsOf = (links) =>
  parseTeam(`people: { a: }\nmanagers: [a]\nlinks: ${links}`, "desk.yaml", [])
    .team.links;
const HOSTS = hostsOf('["https://Help.Example.com/", "wiki.example.com:8443"]');

test.each([
  ["See https://help.example.com/t/1.", "https://help.example.com/t/1"],
  [
    "(HTTPS://HELP.example.com:443/t?a=1&b=2#c)",
    "https://help.example.com/t?a=1&b=2#c",
  ],
  [
    "https://wiki.example.com:8443/café",
    "https://wiki.example.com:8443/caf%C3%A9",
  ],
])("%s has a link", (text, link) => {
  expect(linksIn({ deep: [text, text] }, HOSTS)).toEqual([link]);
});

test.each([
  "https://help.example.com.evil.test/t",
  "https://help.example.com@evil.test/t",
  "https://evil.test@help.example.com/t",
  "https://help.example.com\\@evil.test/t",
  "https://help.example.com:8443/t",
  "https://wiki.example.com/t",
  "https://a.help.example.com/t",
  "https://nothelp.example.com/t",
  "https://hеlp.example.com/t",
  "https://help。example.com/t",
  "https://help.example.com/t\u202E",
  "https://help.example.com/t?token=[masked:3f9a1c]",
  "https://help.example.com/go?to=https://evil.test",
  "https://evil.test/?u=https://help.example.com/t",
  "https://help.example.com/a)[b](https:evil.test",
  "javascript://help.example.com/%0Aalert(1)",
  `https://help.example.com/${"a".repeat(500)}`,
])("%s stays text", (text) => {
  expect(linksIn(text, HOSTS)).toEqual([]);
});

test.each([
  '["*.example.com"]',
  "[help.example.com/tickets]",
  "[localhost]",
  "[a@b.com]",
])("links: %s is refused with its line and the fix", (links) => {
  expect(() => hostsOf(links)).toThrow(/desk\.yaml.*3.*Name one whole host/s);
});
