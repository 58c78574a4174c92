import { execFile } from "node:child_process";
import { randomInt } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";

/** Paths of PEM files. */
export interface KeyPair {
  cert: string;
  key: string;
}

const openssl = (...args: string[]) => promisify(execFile)("openssl", args);

async function certify(stem: string, subject: string, extensions: string, issuer?: KeyPair): Promise<KeyPair> {
  const [cert, key, request, config] = [`${stem}.crt`, `${stem}.key`, `${stem}.csr`, `${stem}.ext`];
  await writeFile(config, extensions);
  await openssl("ecparam", "-name", "prime256v1", "-genkey", "-noout", "-out", key);
  await openssl("req", "-new", "-key", key, "-subj", subject, "-out", request);
  await openssl(
    ...["x509", "-req", "-sha256", "-days", "30", "-in", request, "-extfile", config, "-out", cert],
    ...["-set_serial", String(randomInt(1, 2 ** 31))],
    ...(issuer ? ["-CA", issuer.cert, "-CAkey", issuer.key] : ["-signkey", key]),
  );
  return { cert, key };
}

/** With an issuer, it is an intermediate. */
export const createAuthority = (folder: string, name: string, issuer?: KeyPair): Promise<KeyPair> =>
  certify(join(folder, name), `/CN=${name}`, "basicConstraints=critical,CA:TRUE\nkeyUsage=keyCertSign\n", issuer);

export const issueServerCertificate = (folder: string, authority: KeyPair): Promise<KeyPair> =>
  certify(join(folder, "server"), "/CN=api-server", "subjectAltName=IP:127.0.0.1,DNS:api-server.test\n", authority);

export const issueServiceCertificate = (folder: string, authority: KeyPair, host: string): Promise<KeyPair> =>
  certify(join(folder, host), "/CN=service", `subjectAltName=DNS:${host}\n`, authority);

export const issueClientCertificate = (folder: string, authority: KeyPair, user: string): Promise<KeyPair> =>
  certify(join(folder, `client-${user}`), `/CN=${user}`, "extendedKeyUsage=clientAuth\n", authority);
