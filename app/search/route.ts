import { redirect } from "next/navigation";
import type { NextRequest } from "next/server";
import { visit } from "@/app/_server/visit";
import { screens } from "@/app/_shell/screens";
import { hrefOf, versionHref } from "@/app/_ui/href";
import { textParam } from "@/lib/core/paging";
import { onlyMatch } from "@/lib/features/surveys/search";

export async function GET(request: NextRequest): Promise<never> {
  const { db } = await visit();
  const q = textParam.parse(request.nextUrl.searchParams.get("q"));
  const screen = screens.find(({ title }) => title.toLowerCase() === q.toLowerCase());
  if (screen) redirect(screen.href);
  const name = await onlyMatch(db, q);
  redirect(name ? versionHref(name) : hrefOf("/surveys", { q }));
}
