import clsx from "clsx";
import type { ReactNode } from "react";
import { formatTime } from "@/lib/base/format";

export const Identifier = ({ children }: { children: ReactNode }): ReactNode => (
  <span className="identifier">{children}</span>
);

/** Kept on one line, since a date breaks at its hyphens. */
export const Time = ({ at }: { at: Date }): ReactNode => (
  <time dateTime={at.toISOString()} className="whitespace-nowrap tabular-nums">
    {formatTime(at)}
  </time>
);

export const DiffLine = ({ sign, children }: { sign: "+" | "−"; children: ReactNode }): ReactNode => (
  <span
    className={clsx(
      "my-0.5 block w-fit rounded-sm px-1.5 whitespace-pre-wrap wrap-anywhere",
      sign === "+" ? "bg-done-tint" : "bg-failed-tint",
    )}
  >
    {sign} {children}
  </span>
);
