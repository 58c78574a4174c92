// The baseline for starting up: the quickest way to list and parse these collections, keeping nothing.
import { readFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { Agent, get } from "node:https";
import { buffer } from "node:stream/consumers";
import { createGunzip } from "node:zlib";

const [server, authority = "", token, ...paths] = process.argv.slice(2);
const agent = new Agent({ ca: readFileSync(authority), keepAlive: true });
const headers = { authorization: `Bearer ${token}`, "accept-encoding": "gzip" };

async function list(path: string): Promise<void> {
  for (let query = "resourceVersion=1&resourceVersionMatch=NotOlderThan"; ;) {
    const response = await new Promise<IncomingMessage>((resolve) =>
      get(`${server}${path}?limit=500&${query}`, { agent, headers }, resolve),
    );
    const body = await buffer(response.headers["content-encoding"] ? response.pipe(createGunzip()) : response);
    if (response.statusCode !== 200) throw new Error(body.toString());
    const { metadata } = JSON.parse(body.toString()) as { metadata: { continue?: string } };
    if (!metadata.continue) return;
    query = `continue=${metadata.continue}`;
  }
}

await Promise.all(paths.map(list)).catch((error: unknown) => {
  console.error(error);
  process.exitCode = 2;
});
agent.destroy();
