// Writes docs/commands.md from the program's own help: npm run docs
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const INTRODUCTION = `# Commands

\`npm run docs\` generates this page from \`desk --help\`. Nearly every command takes \`--json\`. A command exits with 0 when
it is done, 1 when it is refused, and 2 on bad input.`;

const sentence = (text) =>
  `${text[0].toUpperCase()}${text.slice(1).replace(/\.$/, "")}.`;

const nameOf = (command) =>
  command.parent
    ? `${nameOf(command.parent)} ${command.name()}`
    : command.name();

/** Describes a command and its subcommands. `described` has the options that the page has explained already. */
function sectionsOf(command, described) {
  const help = command.createHelp();
  const below = command.commands.flatMap((one) => sectionsOf(one, described));
  if (below.length > 0 && command.options.length === 0) return below;

  const operands = command.usage().replace(/\[(options|command)\] ?/g, "");
  const usage = `${nameOf(command)} ${operands}`.trim();
  const lines = [];
  const repeated = [];
  for (const option of command.options) {
    if (option.hidden || option.long === "--json") continue;
    const line = `- \`${option.flags}\`: ${help.optionDescription(option)}`;
    if (described.has(line)) repeated.push(`\`${option.long}\``);
    else lines.push(line);
    described.add(line);
  }
  if (repeated.length > 0) lines.push(`- As above: ${repeated.join(", ")}`);
  const summary = `**\`${usage}\`** ${sentence(command.description())}`;
  return [[summary, lines.join("\n")].filter(Boolean).join("\n\n"), ...below];
}

export function commandsPage(program) {
  const described = new Set();
  const parts = [INTRODUCTION];
  let group;
  for (const command of program.commands) {
    if (command.helpGroup() !== group) {
      group = command.helpGroup();
      parts.push(`## ${group.replace(/:$/, "")}`);
    }
    parts.push(...sectionsOf(command, described));
  }
  return `${parts.join("\n\n")}\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const { buildProgram } = await import("../dist/cli/program.js");
  writeFileSync("docs/commands.md", commandsPage(buildProgram()));
}
