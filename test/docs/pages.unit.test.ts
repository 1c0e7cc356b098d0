// What the manual shows is the interface, so its examples must work.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { PLATFORMS } from "../../adapters/chat/platforms.ts";
import { buildProgram } from "../../cli/program.ts";
import { commandsPage } from "../../scripts/commands-page.mjs";
import { parsePolicy } from "../../src/policy/file/load.ts";
import { checkNames } from "../../src/policy/file/team-names.ts";
import { parseTests } from "../../src/policy/file/test-file.ts";
import { lint } from "../../src/policy/lint/lint.ts";
import { parseTeam } from "../../src/team/team-file.ts";
import { examplesIn, PAGES, textOf } from "./manual.ts";

const [TEAM] = examplesIn("docs/team.md", "yaml");
const program = buildProgram();

const anchorsOf = (page) =>
  [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

/** The words of each `desk …` that the page shows, up to the command that it runs or a pipe. */
function commandsIn(page) {
  const inline = [...textOf(page).matchAll(/`(desk [^`]+)`/g)];
  const lines = examplesIn(page, "sh").flatMap((code) => [
    ...code.replaceAll("\\\n", "").matchAll(/(?:^|[ (])(desk (?!desk).*)/gm),
  ]);
  return [...inline, ...lines].map(([, line]) =>
    line.split(/ (?:--|[|>#]+) /)[0].split(/\s+/),
  );
}

function unknownPartsOf([, ...words]) {
  let command = program;
  while (command.commands.length > 0 && /^[a-z]/.test(words[0] ?? "")) {
    const name = words.shift();
    command = command.commands.find((one) => one.name() === name);
    if (!command) return [name];
  }
  const known = ["--help", ...command.options.map(({ long }) => long)];
  return words.filter((word) => /^--\w/.test(word) && !known.includes(word));
}

test("the page of commands is current (npm run docs)", () => {
  expect(textOf("docs/commands.md")).toBe(commandsPage(program));
});

test.each(
  PAGES.flatMap((page) =>
    examplesIn(page, "yaml")
      .filter((yaml) => yaml !== TEAM)
      .map((yaml) => [page, yaml.split("\n")[0], yaml]),
  ),
)("the YAML of %s that begins %j is sound", (page, _, yaml) => {
  if (yaml.startsWith("- name")) {
    expect(parseTests(yaml, page)).not.toEqual([]);
    return;
  }
  const policy = parsePolicy(yaml, page);
  checkNames(policy, parseTeam(TEAM, "desk.yaml", PLATFORMS).team);
  expect(lint(policy)).toEqual([]);
});

describe.each(PAGES)("%s", (page) => {
  test("links lead to files and headings that exist", () => {
    const links = [...textOf(page).matchAll(/(?:\]\(|src=")([^)":]+)[)"]/g)];
    const broken = links.filter(([, link]) => {
      const [path, anchor] = link.split("#");
      const file = path ? join(dirname(page), path) : page;
      return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
    });
    expect(broken.map(([, link]) => link)).toEqual([]);
  });

  test("paths of the source exist", () => {
    const path = /`((?:src|adapters|cli|worker|test|scripts)\/[\w./-]*)`/g;
    const paths = [...textOf(page).matchAll(path)].map(([, one]) => one);
    expect(paths.filter((one) => !existsSync(one))).toEqual([]);
  });

  test("commands and their flags exist", () => {
    expect(commandsIn(page).flatMap(unknownPartsOf)).toEqual([]);
  });
});
