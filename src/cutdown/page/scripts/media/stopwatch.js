// A photo has no clock of its own, so this stands in for one.

export class Stopwatch {
  #seconds = 0;
  #rate = 0;
  #since = 0;

  get seconds() {
    return this.#seconds + (this.#rate * (performance.now() - this.#since)) / 1000;
  }

  /** @param {number} rate 0 stops it. @param {number} [seconds] */
  run(rate, seconds = this.seconds) {
    this.#seconds = seconds;
    this.#rate = rate;
    this.#since = performance.now();
  }
}
