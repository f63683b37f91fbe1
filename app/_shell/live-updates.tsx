"use client";

import { useRouter } from "next/navigation";
import { useEffect, useState, type ReactNode } from "react";
import { z } from "zod";
import { Link } from "@/app/_ui/link";
import { ACTED, Notices } from "@/app/_ui/notices";
import { Status } from "@/app/_ui/status";
import { counted } from "@/lib/base/format";

const activity = z.object({ active: z.number(), stamp: z.string() });
const POLL_MS = { busy: 1_000, idle: 5_000 };

/** Keeps the page current while jobs run and while other people work, and says when it cannot. */
export function LiveUpdates({ initial }: { initial: z.infer<typeof activity> }): ReactNode {
  const router = useRouter();
  const [firstStamp] = useState(initial.stamp);
  const [state, setState] = useState<number | "offline" | "signed-out">(initial.active);

  useEffect(() => {
    let seen = firstStamp;
    let timer = 0;
    function pollIn(ms: number): void {
      clearTimeout(timer);
      timer = window.setTimeout(() => void poll(), ms);
    }
    async function poll(): Promise<void> {
      pollIn(POLL_MS.idle);
      if (document.hidden) return;
      const response = await fetch("/api/activity").catch(() => null);
      if (!response?.ok) return setState(response?.status === 401 ? "signed-out" : "offline");
      const { active, stamp } = activity.parse(await response.json());
      setState(active);
      // A refresh could take away the item that a dialog is about, and with it whatever has been typed.
      if (stamp !== seen && !document.querySelector("[role=dialog]:not([data-live])")) {
        router.refresh();
        seen = stamp;
      }
      if (active > 0 || stamp !== seen) pollIn(POLL_MS.busy);
    }
    const soon = (): void => pollIn(300);
    pollIn(POLL_MS.busy);
    window.addEventListener(ACTED, soon);
    document.addEventListener("visibilitychange", soon);
    return () => {
      clearTimeout(timer);
      window.removeEventListener(ACTED, soon);
      document.removeEventListener("visibilitychange", soon);
    };
  }, [router, firstStamp]);

  return (
    <>
      <span role="status" className="empty:hidden">
        {state === "offline" && <Status tone="failed">The server is not answering</Status>}
        {state === "signed-out" && (
          <Status tone="failed">
            Signed out.
            {/* In a tab of its own, so that what is typed in this one is kept. */}
            <a href="/sign-in" target="_blank" className="link">
              Sign in again
            </a>
          </Status>
        )}
        {typeof state === "number" && state > 0 && (
          <Link href="/jobs">
            <Status tone="running">{counted(state, "job")} running</Status>
          </Link>
        )}
      </span>
      <Notices />
    </>
  );
}
