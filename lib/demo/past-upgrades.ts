import { days, hours, minutes } from "@/lib/kube/time";

export interface PastUpgrade {
  /** `namespace/name`. */
  cluster: string;
  from: string;
  /** How long before the present it began. */
  ago: number;
  /** The time for each Machine. Without one for the control plane, only the workers were upgraded. */
  pace: { controlPlane?: number; workers: number };
  /** How long the first worker's drain was blocked. */
  stall?: number;
}

/** Each ended at the version that its cluster is built with. The stalls are among the demo's past faults. */
export const PAST_UPGRADES: PastUpgrade[] = [
  {
    cluster: "media/glacier",
    from: "v1.33.4",
    ago: hours(7) + minutes(5),
    pace: { workers: minutes(5) },
    stall: minutes(104),
  },
  {
    cluster: "media/cobalt",
    from: "v1.33.4",
    ago: days(2) + hours(15) + minutes(5),
    pace: { workers: minutes(5) },
    stall: hours(5),
  },
  {
    cluster: "payments/harbor",
    from: "v1.33.4",
    ago: days(3) + hours(5),
    pace: { controlPlane: minutes(7), workers: minutes(4) },
  },
  {
    cluster: "platform/observability",
    from: "v1.32.5",
    ago: days(5) + hours(4),
    pace: { controlPlane: minutes(9), workers: minutes(6) },
  },
  { cluster: "media/basalt", from: "v1.32.5", ago: days(26), pace: { controlPlane: minutes(8), workers: minutes(7) } },
  {
    cluster: "payments/cedar",
    from: "v1.32.5",
    ago: days(31),
    pace: { controlPlane: minutes(7), workers: minutes(4) },
  },
];
