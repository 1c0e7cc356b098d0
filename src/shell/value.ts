/** Stands for text that is only known when the command runs. A command that contains this character is not read. */
export const GAP = "\0";

/** A word, a variable or a command's output, as far as it can be known without running anything. */
export interface Value {
  text: string;
  isGlob?: boolean;
  /** Its gaps could be any text, such as an option or `..`, and not just a name or a number. */
  isArbitrary?: boolean;
  /** Its text still has an expansion such as `$HOME` in it, as it was written. */
  isUnexpanded?: boolean;
  /** It contains data that was read on this machine. */
  isLocalData?: boolean;
  /** The name of the variable whose credential it contains. */
  credential?: string;
  /** Its gaps could be the path of a secret file. */
  namesSecret?: boolean;
  /** It is the id of a process that the line or its session started. */
  isOwnProcess?: boolean;
  /** The elements of an array, or the words that unexpanded braces will become. */
  items?: Value[];
}

export const EMPTY: Value = { text: "" };
export const SOME_NAME: Value = { text: GAP };
export const ANYTHING: Value = {
  text: GAP,
  isArbitrary: true,
  isLocalData: true,
};

export const isKnown = ({ text }: Value) => !text.includes(GAP);
export const isOption = ({ text }: Value) => text.length > 1 && text[0] === "-";

/** Whether, as a path, it could lead anywhere. */
export const isUnknownPath = (path: Value) =>
  Boolean(path.isArbitrary) || path.text.startsWith(GAP);

/** A new value that inherits the flags of the values that it was made from. */
export function derived(text: string, ...sources: Value[]): Value {
  const value: Value = { text };
  for (const source of sources) {
    if (source.isGlob) value.isGlob = true;
    if (source.isArbitrary) value.isArbitrary = true;
    if (source.isUnexpanded) value.isUnexpanded = true;
    if (source.isLocalData) value.isLocalData = true;
    if (source.namesSecret) value.namesSecret = true;
    if (source.credential) value.credential = source.credential;
  }
  // This flag makes a value safer, so it does not survive being mixed with anything else.
  const isOwn = (one: Value) => one.isOwnProcess || /^[\s-]*$/.test(one.text);
  if (sources.some((one) => one.isOwnProcess) && sources.every(isOwn))
    value.isOwnProcess = true;
  return value;
}

export function joined(values: Value[], separator = " "): Value {
  return derived(values.map(({ text }) => text).join(separator), ...values);
}

export const arrayOf = (items: Value[]): Value => ({ ...joined(items), items });

/** A value that could be either of two. Undefined stands for an unset variable. */
export function either(a: Value | undefined, b: Value | undefined): Value {
  if (a && b && a.text === b.text) return a === b ? a : derived(a.text, a, b);
  const given = [a, b].filter((one) => one !== undefined);
  const isArbitrary = given.some(({ text }) => /^[-/~]|\.\.|\s/.test(text));
  const namesSecret = given.some(({ text }) =>
    /\.env\b|\.ssh|\.pem$|\.key$/.test(text),
  );
  return derived(GAP, ...given, { text: "", isArbitrary, namesSecret });
}

/** Splits a word such as `CI=true` into its name and value. */
export function assignmentIn(word: Value): [string, Value] | undefined {
  const name = /^([A-Za-z_]\w*)=/.exec(word.text)?.[1];
  if (!name) return undefined;
  return [name, { ...word, text: word.text.slice(name.length + 1) }];
}
