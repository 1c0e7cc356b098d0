import { expect, test } from "vitest";
import { buildProgram } from "../../cli/program.ts";

const withSubcommands = (command) => [
  command,
  ...command.commands.flatMap(withSubcommands),
];

test("every command, argument and option has a one-line description, from which the manual is generated", () => {
  const lacking = withSubcommands(buildProgram()).flatMap((command) =>
    [
      { name: () => "itself", description: command.description() },
      ...command.registeredArguments,
      ...command.options,
    ]
      .filter(({ description }) => !/^.+$/.test(description))
      .map((part) => `${command.name()}: ${part.name()}`),
  );
  expect(lacking).toEqual([]);
});

test("the help puts every command in a group, with the everyday ones first", () => {
  const help = buildProgram().helpInformation();
  expect(help).toMatch(/Everyday:\n +list/);
  expect(help).not.toContain("Commands:");
});
