const SUBCOMMAND = 1;
const READERS = { 4: Number, 5: (word) => word !== "false", 10: Number };

function valuesFor(declared = [], words) {
  const given = new Map();
  const bare = [];
  for (let index = 0; index < words.length; index += 1) {
    const [, flag, name, value] = /^(--)?([\w-]+)?(?::(.*))?/.exec(
      words[index],
    );
    const option = declared.find((one) => one.name === name);
    if (!option || (!flag && value === undefined)) bare.push(words[index]);
    else if (!flag) given.set(option, value);
    else given.set(option, option.type === 5 ? "true" : words[++index]);
  }
  const free = declared.filter((option) => !given.has(option));
  for (const option of free) {
    const taken = bare.splice(0, option === free.at(-1) ? Infinity : 1);
    if (taken.length > 0) given.set(option, taken.join(" "));
    else if (option.required) throw new Error(`/desk needs ${option.name}.`);
  }
  if (bare.length > 0) throw new Error(`/desk has no option for "${bare}".`);
  return [...given].map(([{ name, type }, word]) => ({
    name,
    type,
    value: (READERS[type] ?? String)(word),
  }));
}

/**
 * Fits typed words to the registered command, as Discord's composer would: a subcommand, then options as
 * `name:value`, `--name value` or in order. With subcommands there is no bare `/desk`, so no words mean the first.
 */
export function optionsFor(command, text) {
  const words = text.split(/\s+/).filter(Boolean);
  const subcommands = command.options?.filter((one) => one.type === SUBCOMMAND);
  if (!subcommands?.length) return valuesFor(command.options, words);
  const [name = subcommands[0].name, ...rest] = words;
  const chosen = subcommands.find((one) => one.name === name);
  if (!chosen) throw new Error(`/desk has no subcommand "${name}".`);
  return [{ name, type: SUBCOMMAND, options: valuesFor(chosen.options, rest) }];
}
