import { installation } from "@/app/_server/installation";
import { isWorkerAlive } from "@/lib/core/runs/schedule";

/** The one route that is open to a stranger. It tells only whether each part is up. */
export async function GET(): Promise<Response> {
  const worker = await isWorkerAlive(installation().db).catch(() => null);
  return Response.json({ database: worker !== null, worker: worker === true }, { status: worker ? 200 : 503 });
}
