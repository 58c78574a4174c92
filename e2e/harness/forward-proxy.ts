// A company's forward proxy, on loopback. To it, every name is loopback too.
import { createServer } from "node:http";
import { connect } from "node:net";
import { pipeline } from "node:stream";
import { listen } from "@/server/api/http/listen";

export async function startForwardProxy() {
  /** The `host:port` of each tunnel. */
  const targets = new Set<string | undefined>();
  const server = createServer().on("connect", ({ url }, socket) => {
    targets.add(url);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(socket, connect(Number(url?.split(":").at(-1)), "127.0.0.1"), socket, () => {});
  });
  return { url: `http://127.0.0.1:${await listen(server, "127.0.0.1", 0)}`, targets, stop: () => void server.close() };
}
