import { download } from "@/app/_server/download";
import { notSignedIn, signedIn } from "@/app/_server/visit";
import { idParam } from "@/lib/core/paging";
import { describePublication } from "@/lib/features/publishing/publication-detail";

export async function GET(_request: Request, { params }: { params: Promise<{ id: string }> }): Promise<Response> {
  const visit = await signedIn();
  if (!visit) return notSignedIn();
  const publication = await describePublication(visit.db, idParam.parse((await params).id), visit.destination);
  return download(publication?.record, `${publication?.idno}.json`, "application/json");
}
