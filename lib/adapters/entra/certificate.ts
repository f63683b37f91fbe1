import { createPrivateKey, X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { CuratorError } from "@/lib/base/errors";

/** Reads a PEM file that holds a private key and its certificate, perhaps among the rest of a chain. */
export function readCertificate(path: string, passphrase?: string): { thumbprintSha256: string; privateKey: string } {
  try {
    const pem = readFileSync(path, "utf8");
    const key = createPrivateKey({ key: pem, passphrase: passphrase ?? "" });
    const certificate = (pem.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [])
      .map((block) => new X509Certificate(block))
      .find((candidate) => candidate.checkPrivateKey(key));
    if (!certificate) throw new Error("No certificate in the file belongs to its key");
    return {
      thumbprintSha256: certificate.fingerprint256.replaceAll(":", ""),
      privateKey: key.export({ type: "pkcs8", format: "pem" }).toString(),
    };
  } catch (cause) {
    throw new CuratorError("BAD_CERTIFICATE", {
      message: `${path} cannot be read as a private key with its certificate.`,
      nextStep:
        "Point AZURE_CLIENT_CERTIFICATE_PATH at one PEM file that holds both. An encrypted key needs AZURE_CLIENT_CERTIFICATE_PASSWORD.",
      cause,
    });
  }
}
