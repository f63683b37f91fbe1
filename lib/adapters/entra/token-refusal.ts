import { ServerError } from "@azure/msal-node";
import { CuratorError } from "@/lib/base/errors";
import type { ServicePrincipal } from "@/lib/core/settings/service-principal";

/** What went wrong and what to do, by Entra's AADSTS number. */
const knownRefusals = ({ tenantId, clientId, variables }: ServicePrincipal): Record<string, [string, string]> => ({
  90002: [`there is no tenant ${tenantId}`, `Correct ${variables.tenantId}.`],
  700016: [
    `the tenant has no application ${clientId}`,
    `Set ${variables.clientId} to the registration's Application (client) ID, and check ${variables.tenantId}.`,
  ],
  7000112: ["the application is disabled", "Ask an Entra administrator to enable it."],
  7000215: ["the client secret is wrong", `Set ${variables.credential} to the secret's Value, not its Secret ID.`],
  7000222: [
    "the client secret has expired",
    `Make a new one under Certificates & secrets, and set ${variables.credential} to it.`,
  ],
  700027: [
    "the certificate is not one of the application's, or has expired",
    `Upload it under Certificates & secrets, or point ${variables.credential} at one that is there.`,
  ],
  700024: ["this machine's clock is wrong, so the certificate cannot be used", "Set the clock."],
  500011: ["the tenant does not have the service that was asked for", `Check ${variables.tenantId}.`],
  53003: ["a Conditional Access policy blocks the application", "Ask an Entra administrator to allow it from here."],
});

/** Entra's own text is left out, and so is msal's error, since either may quote the request. */
export function tokenRefusal(error: unknown, principal: ServicePrincipal): CuratorError {
  const refused = error instanceof ServerError && error.errorNo && (error.status ?? 400) < 429;
  if (!refused) {
    return new CuratorError("ENTRA_UNREACHABLE", {
      message: `Entra ID at ${principal.authorityHost} did not answer a request for a token.`,
      nextStep: "If this continues, check AZURE_AUTHORITY_HOST, and that the network lets this machine reach it.",
      transient: true,
    });
  }
  const number = String(error.errorNo);
  const [reason, nextStep] = knownRefusals(principal)[number] ?? [
    "it refused the application",
    "Look the code up in Microsoft's list of Entra error codes.",
  ];
  return new CuratorError("TOKEN_REFUSED", {
    message: `Entra ID gave no token: ${reason} (AADSTS${number}).`,
    nextStep,
  });
}
