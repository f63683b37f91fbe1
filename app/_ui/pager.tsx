"use client";

import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { formatNumber } from "@/lib/base/format";
import { PAGE_SIZE } from "@/lib/core/page-size";
import { Link } from "./link";
import { useAddress } from "./use-address";

export function Pager({ page, total }: { page: number; total: number }): ReactNode {
  const { hrefWith } = useAddress();
  if (total <= PAGE_SIZE) return null;
  const last = Math.min(page * PAGE_SIZE, total);
  return (
    <nav aria-label="Pages" className="flex min-h-11 shrink-0 items-center gap-2 px-6 text-sm text-muted">
      <span className="mr-auto tabular-nums">
        {formatNumber((page - 1) * PAGE_SIZE + 1)} to {formatNumber(last)} of {formatNumber(total)}
      </span>
      {page > 1 && (
        <Link href={hrefWith({ page: page - 1, item: null })} className="button button-small">
          <ChevronLeft size={14} aria-hidden /> Previous
        </Link>
      )}
      {last < total && (
        <Link href={hrefWith({ page: page + 1, item: null })} className="button button-small">
          Next <ChevronRight size={14} aria-hidden />
        </Link>
      )}
    </nav>
  );
}
