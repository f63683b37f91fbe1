import type { ReactNode } from "react";
import type { Visit } from "@/app/_server/visit";
import type { InboxItem } from "@/lib/features/inbox/list-inbox";

/** `href` is the item's own page, which Enter opens. */
type Pane = { href?: string; actions?: ReactNode; body: ReactNode };
export type PaneOf = (id: string, visit: Visit, item: InboxItem) => Promise<Pane | null>;
