/** Lets any number of tasks through at once, or one alone. */
export class Gate {
  #until;
  #inside = 0;
  #isShut = false;

  constructor(until) {
    this.#until = until;
  }

  async pass(task) {
    await this.#until(() => !this.#isShut && ++this.#inside, "a restore's end");
    await task();
    this.#inside -= 1;
  }

  async alone(task) {
    this.#isShut = true;
    await this.#until(() => this.#inside === 0, "the trials to end");
    await task();
    this.#isShut = false;
  }
}
