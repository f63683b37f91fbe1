import { usePathname, useRouter, useSearchParams } from "next/navigation";
import { hrefOf, type Params } from "./href";

type Address = { params: URLSearchParams; hrefWith(changes: Params): string; go(changes: Params): void };

/** Every view lives in its address, so changing a filter is a navigation. */
export function useAddress(): Address {
  const [router, path, params] = [useRouter(), usePathname(), useSearchParams()];
  const hrefWith = (changes: Params): string => hrefOf(path, { ...Object.fromEntries(params), ...changes });
  return { params, hrefWith, go: (changes) => router.push(hrefWith(changes), { scroll: false }) };
}
