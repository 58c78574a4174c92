// A webhook's far end, on loopback.
import { createServer, type IncomingHttpHeaders, type OutgoingHttpHeaders } from "node:http";
import { json } from "node:stream/consumers";
import { listen } from "@/server/api/http/listen";

export interface Delivery {
  path?: string;
  headers: IncomingHttpHeaders;
  body: unknown;
}

export async function startInbox() {
  const received: Delivery[] = [];
  /** A test may change it. Without a status, a request gets no answer. */
  const answer: { status?: number; headers?: OutgoingHttpHeaders } = { status: 200 };
  const server = createServer((request, response) => {
    void json(request).then((body) => {
      received.push({ path: request.url, headers: request.headers, body });
      if (answer.status) response.writeHead(answer.status, answer.headers).end();
    });
  });
  return {
    url: `http://127.0.0.1:${await listen(server, "127.0.0.1", 0)}`,
    received,
    answer,
    stop: () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}
