import NextAuth from "next-auth";
import type { NextRequest } from "next/server";
import { authOptions } from "@/app/_server/auth-options";

type Context = { params: Promise<{ nextauth: string[] }> };

/** Anyone may post here, and next-auth reads the whole body into memory. */
const MAX_BODY_BYTES = 32_768;

export const GET = (request: NextRequest, context: Context): Promise<Response> =>
  NextAuth(request, context, authOptions());

export async function POST(request: NextRequest, context: Context): Promise<Response> {
  if (Number(request.headers.get("content-length") ?? Infinity) <= MAX_BODY_BYTES)
    return NextAuth(request, context, authOptions());
  return new Response(`The request must state its length, of at most ${MAX_BODY_BYTES} bytes.\n`, { status: 413 });
}
