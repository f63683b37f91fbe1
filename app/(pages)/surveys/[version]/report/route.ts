import { download } from "@/app/_server/download";
import { notSignedIn, signedIn } from "@/app/_server/visit";
import { reportOf } from "@/lib/application/version-report";
import { reviewVersion } from "@/lib/application/version-review";
import { textParam } from "@/lib/core/paging";
import { renderReport } from "@/lib/features/report/report";

export async function GET(_request: Request, { params }: { params: Promise<{ version: string }> }): Promise<Response> {
  const visit = await signedIn();
  if (!visit) return notSignedIn();
  const review = await reviewVersion(visit.db, visit.destination.id, { name: textParam.parse((await params).version) });
  const report = review && (await reportOf(visit.db, review));
  return download(report && renderReport(report), `${report?.name}.html`, "text/html");
}
