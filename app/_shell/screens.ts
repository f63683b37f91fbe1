import { BookOpenCheck, Inbox, Layers, ListChecks, ScanSearch, ScrollText, Table2 } from "lucide-react";

/** `letter` follows `g` on the keyboard. */
export const screens = [
  { href: "/inbox", title: "Inbox", letter: "i", Icon: Inbox },
  { href: "/surveys", title: "Surveys", letter: "s", Icon: Table2 },
  { href: "/stacking", title: "Stacking", letter: "t", Icon: Layers },
  { href: "/finder", title: "Survey finder", letter: "f", Icon: ScanSearch },
  { href: "/publications", title: "Publications", letter: "p", Icon: BookOpenCheck },
  { href: "/jobs", title: "Jobs", letter: "j", Icon: ListChecks },
  { href: "/audit", title: "Audit", letter: "a", Icon: ScrollText },
] as const;
