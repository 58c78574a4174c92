// Which certificate authorities Refloat trusts, as Go's crypto/x509 decides it for kubectl.
import { readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import tls, { type SecureContext, type SecureContextOptions } from "node:tls";
import { derived } from "@/lib/kube/memoize";
import type { Variables } from "./environment-proxy";

export interface TlsSettings extends Pick<SecureContextOptions, "ca" | "cert" | "key"> {
  servername?: string;
  rejectUnauthorized?: boolean;
}

/** Where Linux distributions keep their authorities. */
const SYSTEM_FILES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
  "/etc/ssl/cert.pem",
];
const SYSTEM_FOLDERS = ["/etc/ssl/certs", "/etc/pki/tls/certs"];

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** Like Go, this passes over what is missing or unreadable. */
function unlessUnreadable(read: () => string[]): string[] {
  try {
    return read();
  } catch {
    return [];
  }
}

/** From Node.js 22.15 on, this also follows flags such as --use-system-ca. */
const authoritiesOfNode = (): readonly string[] =>
  (tls as { getCACertificates?: () => string[] }).getCACertificates?.() ?? tls.rootCertificates;

const systemAuthorities = derived(({ SSL_CERT_FILE, SSL_CERT_DIR, NODE_EXTRA_CA_CERTS }: Variables): string[] => {
  const folders = SSL_CERT_DIR ? SSL_CERT_DIR.split(delimiter) : SYSTEM_FOLDERS;
  const files = [
    ...(SSL_CERT_FILE ? [SSL_CERT_FILE] : SYSTEM_FILES),
    ...folders.flatMap((folder) => unlessUnreadable(() => readdirSync(folder).map((name) => join(folder, name)))),
    ...(NODE_EXTRA_CA_CERTS ? [NODE_EXTRA_CA_CERTS] : []),
  ];
  const found = files.flatMap((file) => unlessUnreadable(() => readFileSync(file, "latin1").match(CERTIFICATE) ?? []));
  return [...new Set([...authoritiesOfNode(), ...found])];
});

/** No client certificate, and the system's authorities. */
export const DEFAULT_TLS: TlsSettings = {};

/**
 * Made once for each settings object, because parsing the system's authorities is slow. As in Go, a chain may end at
 * any trusted certificate, and not only at a root.
 */
export const secureContextOf = derived(
  ({ ca = systemAuthorities(process.env), cert, key }: TlsSettings): SecureContext =>
    tls.createSecureContext({ ca, cert, key, allowPartialTrustChain: true }),
);
