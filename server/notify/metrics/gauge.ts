import { Gauge, type Registry } from "prom-client";

export type Sample<Label extends string> = [labels: Record<Label, string>, value: number];

/** A gauge that is worked out at each scrape, so that no series outlives its subject. Samples with the same labels add up. */
export function gauge<Label extends string = never>(
  registry: Registry,
  { name, help, labels = [] }: { name: string; help: string; labels?: readonly Label[] },
  sample: () => readonly Sample<NoInfer<Label>>[],
): void {
  new Gauge<Label>({
    name,
    help,
    labelNames: labels,
    registers: [registry],
    collect() {
      this.reset();
      for (const [values, value] of sample()) this.inc(values, value);
    },
  });
}
