import { download } from "@/app/_server/download";
import { notSignedIn, signedIn } from "@/app/_server/visit";
import { idParam } from "@/lib/core/paging";
import { exportManifest } from "@/lib/features/publishing/releases/list-releases";

export async function GET(_request: Request, { params }: { params: Promise<{ id: string }> }): Promise<Response> {
  const visit = await signedIn();
  if (!visit) return notSignedIn();
  const manifest = await exportManifest(visit.db, idParam.parse((await params).id));
  return download(manifest?.csv, `${manifest?.name}_manifest.csv`, "text/csv");
}
