/** No value, label or figure is stored or shown unless it is based on at least this many people. */
export const MIN_PEOPLE = 10;

/** Whether so many rows of a file are sure to be at least `MIN_PEOPLE` people. One person can have several rows. */
export type IsEnough = (rows: number) => boolean;
