export const isWebAddress = (library: string): boolean => /^https?:/i.test(library);
