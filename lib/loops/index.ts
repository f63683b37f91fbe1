export * from "./amounts";
export * from "./cells";
export * from "./codes";
export * from "./households";
export * from "./keys";
export * from "./masks";
export * from "./numbers";
export * from "./pages";
export * from "./ranks";

/** The memory below this is the compiler's own. */
export function firstFreeAddress(): usize {
  return __heap_base;
}
