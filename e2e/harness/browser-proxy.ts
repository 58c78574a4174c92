// Stands on loopback between the browser and Refloat, as an ingress would.
import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";

/** `publicHost` replaces the Host header, for a second way in to one public URL. */
export async function startBrowserProxy(upstreamPort: number, publicHost?: string) {
  const state = {
    /** How many requests got a 502 because Refloat was away. */
    badGateways: 0,
    /** While set, connections stay open and carry nothing. */
    silent: false,
  };

  const server = createServer((incoming, response) => {
    if (state.silent) return;
    const { method, url: path } = incoming;
    const headers = { ...incoming.headers, host: publicHost ?? incoming.headers.host };
    const outgoing = request(
      { host: "127.0.0.1", port: upstreamPort, method, path, headers, agent: false },
      (reply) => {
        response.writeHead(reply.statusCode ?? 502, reply.headers);
        reply.on("data", (chunk: Buffer) => state.silent || response.write(chunk));
        reply.on("close", () => response.end());
      },
    );
    outgoing.on("error", () => {
      if (response.headersSent) return;
      state.badGateways++;
      response.writeHead(502, { "content-type": "text/html" }).end("<h1>Bad Gateway</h1>");
    });
    incoming.pipe(outgoing);
    response.on("close", () => outgoing.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return Object.assign(state, {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  });
}
