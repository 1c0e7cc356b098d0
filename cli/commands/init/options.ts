export interface InitOptions {
  here?: boolean;
  person?: string;
  timezone?: string;
  /** Undefined: pair at a terminal, if the person has no id yet. */
  pair?: boolean;
  wait: string;
  user?: boolean;
  http?: boolean;
  unattended?: boolean;
  json?: boolean;
  /** Those that come from the registries. */
  [flag: string]: string | boolean | undefined;
}
