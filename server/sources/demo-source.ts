import { trim } from "@/lib/capi/providers";
import { demoFleet, type DemoSite } from "@/lib/demo/fleet";
import { keyOf } from "@/lib/kube/identity";
import { minutes } from "@/lib/kube/time";
import { MemorySource } from "./memory-source";
import type { Sink, Source } from "./source";

const trimAll = (objects: unknown[]) => objects.flatMap((object) => trim(object) ?? []);

/** No controller runs in the demo, so its healthy rollouts are wound back before they could count as stalled. */
class DemoSource extends MemorySource {
  private timer?: NodeJS.Timeout;

  constructor({ name, objects }: DemoSite) {
    super({ name, mode: "demo", objects: trimAll(objects) });
  }

  override start(sink: Sink): void {
    super.start(sink);
    this.timer = setInterval(() => {
      const site = demoFleet(Date.now()).find(({ name }) => name === this.name);
      for (const object of trimAll(site?.moving ?? [])) if (!this.written.has(keyOf(object))) this.put(object);
    }, minutes(4));
  }

  override stop(): void {
    clearInterval(this.timer);
    super.stop();
  }
}

export const createDemoSources = (): Source[] => demoFleet(Date.now()).map((site) => new DemoSource(site));
