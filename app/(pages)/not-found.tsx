import type { ReactNode } from "react";
import { Empty, GoToInbox } from "@/app/_ui/empty";

export default function NotFound(): ReactNode {
  return (
    <Empty title="There is nothing at this address" isPage>
      <p>The link may be mistyped, or from another installation.</p>
      <GoToInbox />
    </Empty>
  );
}
