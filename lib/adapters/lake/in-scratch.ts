/** Lends a new folder for the length of `work`. */
export type InScratch = <Result>(work: (dir: string) => Promise<Result>) => Promise<Result>;
