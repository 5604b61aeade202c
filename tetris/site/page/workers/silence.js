// In the checker worker: how long a student's code has run since its driver last replied.
const PULSE = 250; // milliseconds between two signs of life
const LONGEST_GAP = 1000; // more between two looks at the clock means that the computer slept

export class Silence {
  longestSeconds = 0;
  #limit; #onPulse; #looked; #pulsed;
  #length = 0;

  // `onPulse` is told now and then that the code is alive.
  constructor(seconds, onPulse) {
    this.#limit = 1000 * seconds;
    this.#onPulse = onPulse;
    this.#looked = this.#pulsed = Date.now();
  }

  // `slept` is for time that is counted and not spent.
  isTooLong(slept = 0) {
    const time = Date.now(); // cheaper than `performance.now`, but it may be put back
    this.#length += Math.max(0, Math.min(time - this.#looked, LONGEST_GAP)) + slept;
    this.#looked = time;
    if (Math.abs(time - this.#pulsed) > PULSE) {
      this.#pulsed = time;
      this.#onPulse();
    }
    return this.#length > this.#limit;
  }

  end() {
    this.longestSeconds = Math.max(this.longestSeconds, this.#length / 1000);
    this.#length = 0;
  }
}

// As worker/channel.py describes it.
export const newRun = () => ({ replies: "", lateReplies: "", wasLate: false, status: undefined, longestSeconds: 0, problem: "" });

// A browser's own stack is far smaller than a program's.
export const isStackOverflow = (error) => /call stack|too much recursion/i.test(error.message);
