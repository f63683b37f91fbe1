import clsx from "clsx";
import type { ReactNode } from "react";
import { formatNumber } from "@/lib/base/format";
import { Link } from "./link";

type Tab = { title: string; href: string; isCurrent: boolean; count?: number };

export const Tabs = ({ label, tabs }: { label: string; tabs: Tab[] }): ReactNode => (
  <nav aria-label={label} className="flex shrink-0 flex-wrap gap-x-5 border-b px-6">
    {tabs.map(({ title, href, isCurrent, count }) => (
      <Link
        key={title}
        href={href}
        scroll={false}
        aria-current={isCurrent ? "page" : undefined}
        className={clsx(
          "-mb-px flex h-9 items-center gap-1.5 border-b-2 text-sm",
          isCurrent ? "border-ink font-semibold" : "border-transparent text-muted hover:text-ink",
        )}
      >
        {title}
        {count ? (
          <span className="rounded-full bg-chosen px-1.5 text-xs font-normal text-ink tabular-nums">
            {formatNumber(count)}
          </span>
        ) : null}
      </Link>
    ))}
  </nav>
);
