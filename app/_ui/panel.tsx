"use client";

import { Component, type ReactNode } from "react";
import { Callout } from "./status";

type State = { failure: { digest?: string } | null };

/** Keeps a part of a page that fails from taking the rest with it. */
export class Panel extends Component<{ children: ReactNode }, State> {
  override state: State = { failure: null };

  static getDerivedStateFromError = (failure: { digest?: string }): State => ({ failure });

  override render(): ReactNode {
    const { failure } = this.state;
    if (!failure) return this.props.children;
    return (
      <Callout tone="failed" role="alert">
        This part could not be shown. Nothing was changed. Reload the page; the server&apos;s log has it
        {failure.digest && ` as ${failure.digest}`}.
      </Callout>
    );
  }
}
