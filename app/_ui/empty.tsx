import type { ReactNode } from "react";
import { Link } from "./link";

type Props = { title: string; isPage?: boolean; children?: ReactNode };

export const Empty = ({ title, isPage, children }: Props): ReactNode => (
  <div className="mx-auto flex max-w-md flex-col items-center gap-3 px-6 py-20 text-center text-balance text-muted">
    {isPage ? <h1 className="font-semibold text-ink">{title}</h1> : <h2 className="font-semibold text-ink">{title}</h2>}
    {children}
  </div>
);

export const NoMatch = ({ clearHref }: { clearHref: string }): ReactNode => (
  <Empty title="Nothing matches these filters">
    <Link href={clearHref} className="button">
      Clear filters
    </Link>
  </Empty>
);

export const GoToInbox = (): ReactNode => (
  <Link href="/inbox" className="button">
    Go to the inbox
  </Link>
);
