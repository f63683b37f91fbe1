import { notSignedIn, signedIn } from "@/app/_server/visit";
import { describeActivity } from "@/lib/features/operations/list-runs";

export async function GET(): Promise<Response> {
  const visit = await signedIn();
  return visit ? Response.json(await describeActivity(visit.db)) : notSignedIn();
}
