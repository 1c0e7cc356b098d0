const LOOK_EVERY = 100;

/** Lets any number of tasks through at once, or one alone. */
export class Gate {
  #sleep;
  #inside = 0;
  #isShut = false;

  constructor(sleep) {
    this.#sleep = sleep;
  }

  async pass(task) {
    while (this.#isShut) await this.#sleep(LOOK_EVERY);
    this.#inside += 1;
    await task();
    this.#inside -= 1;
  }

  async alone(task) {
    this.#isShut = true;
    while (this.#inside > 0) await this.#sleep(LOOK_EVERY);
    await task();
    this.#isShut = false;
  }
}
