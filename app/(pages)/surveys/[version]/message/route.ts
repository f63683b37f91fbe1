import { download } from "@/app/_server/download";
import { notSignedIn, signedIn } from "@/app/_server/visit";
import { reportOf } from "@/lib/application/version-report";
import { reviewVersion } from "@/lib/application/version-review";
import { textParam } from "@/lib/core/paging";
import { returnMessage } from "@/lib/features/report/return-message";

export async function GET(_request: Request, { params }: { params: Promise<{ version: string }> }): Promise<Response> {
  const visit = await signedIn();
  if (!visit) return notSignedIn();
  const review = await reviewVersion(visit.db, visit.destination.id, { name: textParam.parse((await params).version) });
  const asked = review?.version.returned;
  const report = asked && (await reportOf(visit.db, review));
  return download(asked && report && returnMessage(report, asked), `${report?.name}.eml`, "message/rfc822");
}
