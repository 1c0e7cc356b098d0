/** Stands in a value for text that only the running shell knows. No command may hold one. */
export const GAP = "\0";

/** A word, a variable or a command's output, as far as it can be known. */
export interface Value {
  text: string;
  isGlob?: boolean;
  /** Its gaps may hold anything, such as an option or `..`, and not just a name or a number. */
  isWild?: boolean;
  /** It holds what was read on this machine. */
  isLocalData?: boolean;
  /** The variable whose credential it holds. */
  credential?: string;
  /** Its gaps may name a secret file. */
  namesSecret?: boolean;
  /** It is the number of a process that the same line started. */
  isOwnProcess?: boolean;
  /** The elements of an array. */
  items?: Value[];
}

export const ANYTHING: Value = { text: GAP, isWild: true, isLocalData: true };
export const SOME_NAME: Value = { text: GAP };

export const isKnown = ({ text }: Value) => !text.includes(GAP);

/** Other text, which keeps all that is known of the values that it was made from. */
export function madeFrom(text: string, ...sources: Value[]): Value {
  const value: Value = { text };
  for (const source of sources) {
    if (source.isGlob) value.isGlob = true;
    if (source.isWild) value.isWild = true;
    if (source.isLocalData) value.isLocalData = true;
    if (source.namesSecret) value.namesSecret = true;
    if (source.credential) value.credential = source.credential;
    if (source.isOwnProcess) value.isOwnProcess = true;
  }
  return value;
}

export function joined(values: Value[], separator = " "): Value {
  return madeFrom(values.map(({ text }) => text).join(separator), ...values);
}
