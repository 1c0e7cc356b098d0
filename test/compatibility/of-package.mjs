// What a build offers without running: commands, flags, settings, exports and the intake job.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { z } from "zod";
import { requestLines, under } from "./shapes.mjs";

const read = (...path) => readFileSync(join(...path), "utf8");
const load = (...path) => import(pathToFileURL(join(...path)));

function commandLines(command, parent = "command") {
  const name = `${parent} ${command.name()}`;
  const withChoices = (label, { argChoices = [] }) => [
    label,
    ...argChoices.map((choice) => `${label} = ${choice}`),
  ];
  const flags = command.options.flatMap((option) =>
    [option.short, option.long]
      .filter(Boolean)
      .map((flag) => (option.required ? `${flag} VALUE` : flag))
      .flatMap((flag) => withChoices(flag, option)),
  );
  const args = command.registeredArguments.flatMap((argument, index) =>
    withChoices(`argument ${index + 1}`, argument),
  );
  return [
    name,
    ...under(parent, command.aliases()),
    ...under(name, [...args, ...flags]),
    ...command.commands.flatMap((child) => commandLines(child, name)),
  ];
}

/** Takes the program as it is about to parse, which spares a start-up for each `--help`. */
async function commands(root) {
  const { Command } = createRequire(join(root, "package.json"))("commander");
  let lines;
  Command.prototype.parseAsync = async function () {
    lines = commandLines(this);
  };
  const { run } = await load(root, "dist/cli/program.js");
  await run(["node", "desk", "--help"]);
  return lines;
}

/** Those that .env.example offers and the code names. */
function settings(root) {
  const code = readdirSync(join(root, "dist"), { recursive: true })
    .filter((file) => file.endsWith(".js"))
    .map((file) => read(root, "dist", file))
    .join("\n");
  const named = new Set(code.match(/\b[A-Z_]+\b/g));
  const offered = read(root, ".env.example").match(/\b[A-Z_]+(?==)/g);
  return under(
    "setting",
    offered.filter((name) => named.has(name)),
  );
}

async function exported(root) {
  const { bin, exports } = JSON.parse(read(root, "package.json"));
  const values = Object.entries(await load(root, exports["."].default));
  const methods = values.flatMap(([name, { prototype = {} }]) =>
    Object.getOwnPropertyNames(prototype)
      .filter((key) => key !== "constructor")
      .map((key) => `${name}.${key}`),
  );
  const types = read(root, exports["."].types)
    .match(/(?<=^export (type )?\{)[^}]+/gm)
    .flatMap((names) => names.match(/\w+(?=\s*(,|$))/g));
  return [
    // Installed hooks hold the command's path.
    ...Object.entries(bin).map(([name, path]) => `bin ${name} ${path}`),
    ...under("entry", Object.keys(exports)),
    ...under("export", [...values.map(([name]) => name), ...methods]),
    ...under("type", types),
  ];
}

async function intakeJob(root) {
  const { callJob } = await load(root, "dist/src/calls/request.js");
  const options = { io: "input", unrepresentable: "any" };
  const schema = z.toJSONSchema(callJob, options);
  return under("job pending_approval", requestLines(schema));
}

export async function surfaceOfPackage(root) {
  return [
    ...(await commands(root)),
    ...settings(root),
    ...(await exported(root)),
    ...(await intakeJob(root)),
  ];
}
