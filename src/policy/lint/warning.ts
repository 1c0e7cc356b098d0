export interface Warning {
  line: number;
  code:
    | "allows-unknown"
    | "unknown-runs"
    | "wrong-example"
    | "shadowed"
    | "block-below-allow"
    | "never-fits"
    | "reads-arguments"
    | "glob-syntax"
    | "folder-as-regex"
    | "odd-space"
    | "clamped-ttl"
    | "no-default-mode"
    | "missing-set";
  /** The cause and the fix. */
  message: string;
}
