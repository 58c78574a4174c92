// Answers the API server's requests for logs, as a Node whose address is loopback.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import type { ApiServer } from "./api-server";

export async function startKubelet(apiServer: ApiServer) {
  const node = "stand-in";
  /** By `namespace/pod/container`, with ` previous` after it for the run before: lines that already carry their timestamps. */
  const logs = new Map<string, string[]>();
  const requests: URL[] = [];

  const tls = { cert: readFileSync(apiServer.serving.cert), key: readFileSync(apiServer.serving.key) };
  const server = createServer(tls, (request, response) => {
    const url = new URL(request.url ?? "", "https://127.0.0.1");
    requests.push(url);
    const run = url.searchParams.get("previous") === "true" ? " previous" : "";
    const lines = logs.get(url.pathname.replace("/containerLogs/", "") + run);
    if (!lines) return void response.writeHead(404).end("no such container");
    const limit = (name: string) => Number(url.searchParams.get(name) ?? Infinity);
    const since = Date.parse(url.searchParams.get("sinceTime") ?? "");
    const isTooOld = (line: string) => Date.parse(line.split(" ")[0] ?? "") < since;
    const tail = lines
      .slice(-limit("tailLines"))
      .filter((line) => !isTooOld(line))
      .map((line) => `${line}\n`);
    response.end(Buffer.from(tail.join("")).subarray(0, limit("limitBytes")));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const status = {
    addresses: [{ type: "InternalIP", address: "127.0.0.1" }],
    daemonEndpoints: { kubeletEndpoint: { Port: (server.address() as AddressInfo).port } },
  };
  await apiServer.load([{ apiVersion: "v1", kind: "Node", metadata: { name: node }, status }]);
  return { node, logs, requests, stop: () => server.close().closeAllConnections() };
}
