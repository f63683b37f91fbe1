"use client";

import { catchError, type ErrorInfo } from "next/error";
import type { ReactNode } from "react";
import { adviceFor } from "./advice-for";
import { Callout } from "./status";

/** Keeps a part of a page that fails from taking the rest with it. */
export const Panel = catchError((_props: object, { error }: ErrorInfo): ReactNode => (
  <Callout tone="failed" role="alert">
    This part could not be shown. {adviceFor(error)}
  </Callout>
));
