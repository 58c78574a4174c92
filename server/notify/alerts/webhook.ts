import { timestamp } from "@/lib/kube/time";
import { linkTo, type Format } from "./format";

export const webhook: Format = {
  batchSize: 100,
  changes: (changes, { now, url }) => ({
    type: "alerts",
    sentAt: timestamp(now),
    alerts: changes.map(({ status, finding: { subject, ...finding } }) => ({
      status,
      url: linkTo(finding, url),
      ...subject,
      finding,
    })),
  }),
  heartbeat: (interval, { now }) => ({ type: "heartbeat", sentAt: timestamp(now), nextBy: timestamp(now + interval) }),
};
