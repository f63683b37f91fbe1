/** Seeded random draws: the same seed gives the same draws on every machine. */
export class Dice {
  private state: number;

  constructor(seed: string) {
    this.state = [...seed].reduce((state, letter) => scramble(state + letter.charCodeAt(0)), 1);
  }

  /** From 0 up to, not including, 1. */
  next(): number {
    this.state = (this.state + 0x9e3779b9) >>> 0;
    return scramble(this.state) / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  /** A whole number, both ends included. */
  between(low: number, high: number): number {
    return low + Math.floor(this.next() * (high - low + 1));
  }

  /** Roughly a standard normal. */
  bell(): number {
    return (this.next() + this.next() + this.next() - 1.5) * 2;
  }

  /** A code from 1 up, each as likely as its weight. */
  code(weights: readonly number[]): number {
    let left = this.next() * weights.reduce((sum, weight) => sum + weight);
    return weights.findIndex((weight) => (left -= weight) < 0) + 1 || weights.length;
  }
}

function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}
