/** Why something was not done. Each surface turns the code into its own status. */
export type RefusalCode =
  /** The input is at fault. */
  | "invalid"
  | "too_large"
  | "too_many"
  /** No token, or one that is unknown or revoked. */
  | "unauthenticated"
  | "forbidden"
  | "not_found"
  /** It is too late for this, or the state does not allow it. */
  | "conflict"
  /** Redis, a platform or the service cannot be reached. */
  | "unavailable";

/** An expected failure, whose message names the cause and the fix and is shown without a stack. */
export class Refusal extends Error {
  override name = "Refusal";
  readonly code: RefusalCode;

  constructor(code: RefusalCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
