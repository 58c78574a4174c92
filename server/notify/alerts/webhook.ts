import { timestamp } from "@/lib/kube/time";
import { linkTo, type Format } from "./format";

export const webhook: Format = {
  batchSize: 100,
  changes: (changes, { now, url }) => ({
    type: "alerts",
    sentAt: timestamp(now),
    alerts: changes.map(({ status, finding }) => ({ status, url: linkTo(finding, url), finding })),
  }),
  heartbeat: (interval, { now }) => ({ type: "heartbeat", sentAt: timestamp(now), nextBy: timestamp(now + interval) }),
};
