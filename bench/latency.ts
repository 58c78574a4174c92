import { readFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { get } from "node:https";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@playwright/test";
import { tokenOf, type ApiServer } from "@/e2e/harness/api-server";
import { copyFailure } from "@/lib/demo/incidents/failures";
import { startChurn } from "./churn";
import { benchCluster } from "./fleet";
import { SITE } from "./live-fleet";
import { atMost, percentile, type Row } from "./measure";

const WRITES = 100;

function bareWatch(server: ApiServer, namespace: string): Promise<IncomingMessage> {
  const url = `${server.url}/apis/cluster.x-k8s.io/v1beta2/namespaces/${namespace}/clusters?watch=1&resourceVersion=0`;
  const options = { ca: readFileSync(server.authority.cert), headers: { authorization: `Bearer ${tokenOf("admin")}` } };
  return new Promise((resolve) => get(url, options, (response) => resolve(response.resume())));
}

function seenOnWatch(watch: IncomingMessage, marker: string): Promise<number> {
  return new Promise((resolve) => {
    watch.on("data", function look(chunk: Buffer) {
      if (!chunk.includes(marker)) return;
      watch.off("data", look);
      resolve(Date.now());
    });
  });
}

/** The time of the first frame that has it. */
const seenOnScreen = (page: Page, marker: string): Promise<number> =>
  page.evaluate(
    (wanted) =>
      new Promise<number>((resolve) => {
        const observer = new MutationObserver(() => {
          if (!document.body.textContent.includes(wanted)) return;
          observer.disconnect();
          requestAnimationFrame(() => resolve(Date.now()));
        });
        observer.observe(document.body, { subtree: true, childList: true, characterData: true });
      }),
    marker,
  );

export async function measureLatency(server: ApiServer, page: Page, url: string, clusters: number): Promise<Row[]> {
  const draft = benchCluster(0, SITE, Date.now());
  const { namespace } = draft.placement;
  await page.goto(`${url}/clusters/${SITE}/${namespace}/${draft.name}`);
  const watch = await bareWatch(server, namespace);
  const stopChurn = startChurn(server, clusters);
  const times = { watch: [] as number[], screen: [] as number[] };
  for (let write = 0; write < WRITES; write++) {
    const marker = `write ${write} of ${Date.now()}.`;
    copyFailure(draft, draft.cluster, draft.infrastructure, marker);
    const seen = Promise.all([seenOnWatch(watch, marker), seenOnScreen(page, marker)]);
    await sleep(200);
    const sent = Date.now();
    await server.patchStatus(draft.cluster, { deprecated: draft.cluster.status?.deprecated });
    const [onWatch, onScreen] = await seen;
    times.watch.push(onWatch - sent);
    times.screen.push(onScreen - sent);
  }
  const rate = stopChurn();
  watch.destroy();
  await server.patchStatus(draft.cluster, { deprecated: { v1beta1: { failureReason: null, failureMessage: null } } });
  const bare = percentile(times.watch, 0.95);
  return [
    atMost(
      `Write to screen, p95, beyond a bare watch's ${bare} ms, with ${rate} other writes a second`,
      percentile(times.screen, 0.95) - bare,
      "ms",
      200,
    ),
  ];
}
