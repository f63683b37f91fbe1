/** Of what a profile has to remember across rows. Past one, pids are compared in parts, and other answers are withheld. */
export const limits = {
  people: 8_000_000,
  households: 3_000_000,
  wages: 4_000_000,
  /** For the distinct values of one kind of identifier. */
  identifierBytes: 256 << 20,
};

export type Limits = typeof limits;
