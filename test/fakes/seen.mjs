import { fits, until } from "./until.mjs";

export const ACK_LIMIT_MS = 3000;

/** What one person sees after one click, command or submission. It stays live as late answers arrive. */
export class Seen {
  /** Undefined when nothing acknowledged it in time. */
  ackMs;
  /** A submitted form's errors, by input. */
  errors;
  #look;

  constructor(look) {
    this.#look = look;
  }

  get replies() {
    return this.#look.replies();
  }

  get form() {
    return this.#look.form();
  }

  get files() {
    return this.#look.files();
  }

  /** What is in front of them: the open form, else the latest private reply. */
  get page() {
    return this.form ?? this.replies.at(-1);
  }

  get text() {
    const all = [...this.replies, this.form];
    return all.flatMap((one) => one?.text ?? []).join("\n");
  }

  /** Waits for a form or private reply whose text fits a string or pattern, or that passes a test. */
  shown(wanted) {
    const passes =
      typeof wanted === "function" ? wanted : (one) => fits(one.text, wanted);
    return until(
      () =>
        [this.form, ...this.replies.toReversed()].find(
          (one) => one && passes(one),
        ),
      () => `${wanted ?? "an answer"}; they see ${JSON.stringify(this.text)}`,
    );
  }

  opened() {
    return until(
      () => this.form,
      () => `a form; they see ${JSON.stringify(this.text)}`,
    );
  }
}
