/** What an adapter must remember across a kill, and share with other workers. Values are JSON, and never secrets. */
export type AdapterState = {
  /** Null when nothing is written there. */
  read(key: string): Promise<unknown>;
  /** Null erases. */
  write(key: string, value: unknown): Promise<void>;
};
