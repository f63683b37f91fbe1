import clsx from "clsx";
import { Fragment, type ReactNode } from "react";
import { hasRole, type Actor, type Role } from "@/lib/rules/roles";
import { formatNumber } from "@/lib/text/format";
import { Link } from "./link";

type Children = { children?: ReactNode };

export const PageHeader = ({
  title,
  summary,
  children,
}: Children & { title: ReactNode; summary?: ReactNode }): ReactNode => (
  <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-2 px-6 pt-5 pb-3">
    <div className="flex min-w-0 flex-col gap-1">
      <h1 className="text-xl font-semibold wrap-anywhere">{title}</h1>
      {summary && <div className="flex flex-wrap items-center gap-x-3 gap-y-1 text-sm text-muted">{summary}</div>}
    </div>
    <Actions>{children}</Actions>
  </div>
);

export const Actions = ({ children }: Children): ReactNode => (
  <div className="flex flex-wrap items-center gap-2 empty:hidden">{children}</div>
);

export const Section = ({ title, aside, children }: Children & { title: string; aside?: ReactNode }): ReactNode => (
  <section className="flex min-w-0 flex-col gap-2">
    <div className="flex flex-wrap items-baseline justify-between gap-x-4">
      <h2 className="font-semibold">{title}</h2>
      {aside && <div className="text-sm text-muted">{aside}</div>}
    </div>
    {children}
  </section>
);

/** Facts with no value are left out. */
export const Facts = ({ facts }: { facts: [label: string, value: ReactNode][] }): ReactNode => (
  <dl className="grid grid-cols-[auto_1fr] gap-x-6 gap-y-1.5 text-sm">
    {facts
      .filter(([, value]) => Boolean(value))
      .map(([label, value]) => (
        <Fragment key={label}>
          <dt className="whitespace-nowrap text-muted">{label}</dt>
          <dd className="min-w-0 wrap-anywhere">{value}</dd>
        </Fragment>
      ))}
  </dl>
);

export const Note = ({ children }: Children): ReactNode => <p className="text-sm text-muted">{children}</p>;

export const Empty = ({ title, isPage, children }: Children & { title: string; isPage?: boolean }): ReactNode => (
  <div className="mx-auto flex max-w-md flex-col items-center gap-3 px-6 py-20 text-center text-muted">
    {isPage ? <h1 className="font-semibold text-ink">{title}</h1> : <h2 className="font-semibold text-ink">{title}</h2>}
    {children}
  </div>
);

export const NoMatch = ({ clearHref }: { clearHref: string }): ReactNode => (
  <Empty title="Nothing matches these filters">
    <Link href={clearHref} className="button text-ink">
      Clear filters
    </Link>
  </Empty>
);

export type Tab = { title: string; href: string; isCurrent: boolean; count?: number };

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

/** Shows controls to those who may use them, and tells the others which role they lack. */
export const IfRole = ({
  actor,
  role,
  to,
  children,
}: Children & { actor: Actor; role: Role; to?: string }): ReactNode =>
  hasRole(actor, role) ? children : to && <Note>{`You need the ${role} role to ${to}.`}</Note>;

export const KeyHint = ({ shortcut }: { shortcut?: string }): ReactNode =>
  shortcut && (
    <kbd aria-hidden data-single={shortcut.length === 1 || undefined} className="key">
      {shortcut}
    </kbd>
  );

type Column = string | { title: string; number?: boolean };

/** For the short tables inside a page. Lists that page and sort use DataTable. */
export const PlainTable = ({
  label,
  columns,
  rows,
}: {
  label: string;
  columns: Column[];
  rows: ReactNode[][];
}): ReactNode => {
  const heads = columns.map((column) => (typeof column === "string" ? { title: column } : column));
  const align = (index: number): string | undefined => (heads[index]?.number ? "number" : undefined);
  return (
    <table aria-label={label} className="rows rows-flush">
      <thead>
        <tr>
          {heads.map(({ title }, index) => (
            <th key={title} scope="col" className={align(index)}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row}>
            {cells.map((cell, index) => (
              <td key={index} className={align(index)}>
                {cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
};
