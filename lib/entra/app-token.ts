import type { ServicePrincipal } from "@/lib/settings/service-principal";

/** Gives a bearer token for the scope. Call it before each request: it is cached, and renewed early. */
export type TokenSource = () => Promise<string>;

export declare function appToken(principal: ServicePrincipal, scope: string): TokenSource;
