import { randomUUID } from "node:crypto";
import type { Finding } from "@/lib/api/findings";
import { parseDuration, timestamp } from "@/lib/kube/time";
import { loadConfig } from "@/server/cli/config/load-config";
import { printable } from "@/server/cli/terminal";
import { openReceivers, type Receiver } from "@/server/features/alerts/receiver";
import { pause } from "@/server/sources/live/timing";

const testFinding = ({ minSeverity }: Receiver, id: string): Finding => ({
  id,
  rule: "test",
  severity: minSeverity,
  stale: false,
  since: timestamp(Date.now()),
  managementCluster: "test",
  object: "ManagementCluster//test",
  summary: "This is a test of Refloat's alerts",
  advice: "Nothing is wrong. Someone ran refloat test-alerts.",
  clusters: [],
  evidence: [],
  remedies: [],
  symptoms: [],
});

export async function testAlerts(options: { config?: string; for: string }): Promise<number> {
  const length = parseDuration(options.for);
  if (length === undefined) throw new Error("--for: expected a duration such as 45s or 2m");
  const { alerts, publicUrl: url = "http://127.0.0.1:3000" } = await loadConfig(options.config);
  const receivers = await openReceivers(alerts);
  if (receivers.length === 0) throw new Error("The config has no alerts.receivers");

  // An alert that is left firing would stay for a day, so Ctrl-C only ends the wait.
  const interrupted = new AbortController();
  process.once("SIGINT", () => interrupted.abort());
  const id = `test-${randomUUID()}`;

  async function tryOut(receiver: Receiver, length: number): Promise<boolean> {
    const finding = testFinding(receiver, id);
    async function send(status: "firing" | "resolved"): Promise<boolean> {
      const failure = await receiver.send(receiver.format.changes([{ status, finding }], { now: Date.now(), url }));
      console.log(printable(`${receiver.name}: ${failure ? `failed: ${failure.cause}` : status}`));
      return !failure;
    }
    if (!(await send("firing"))) return false;
    await pause(length, interrupted.signal);
    return send("resolved");
  }
  return (await Promise.all(receivers.map((receiver) => tryOut(receiver, length)))).every(Boolean) ? 0 : 1;
}
