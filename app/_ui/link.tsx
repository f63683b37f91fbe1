import NextLink from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { versionHref } from "./href";

/** Without prefetching, which would render fifty pages for every list that is opened. */
export const Link = (props: ComponentProps<typeof NextLink>): ReactNode => <NextLink prefetch={false} {...props} />;

export const VersionLink = ({ name }: { name: string }): ReactNode => (
  <Link href={versionHref(name)} className="link identifier">
    {name}
  </Link>
);
