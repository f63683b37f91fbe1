export const DEFAULT_PORT = 3000;

export const originOf = (port: number): string => `http://127.0.0.1:${port}`;
