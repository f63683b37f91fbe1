import type { ReactNode } from "react";
import { Empty } from "@/app/_ui/empty";
import { Link } from "@/app/_ui/link";

export default function NotFound(): ReactNode {
  return (
    <Empty title="There is nothing at this address" isPage>
      <p>The link may be mistyped, or from another installation.</p>
      <Link href="/inbox" className="button">
        Go to the inbox
      </Link>
    </Empty>
  );
}
