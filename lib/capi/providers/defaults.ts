import { textAt } from "@/lib/kube/fields";
import type { Provider } from "./provider";

/** What applies where a profile says nothing, or there is none: conventions that many providers have copied. */
export const DEFAULTS: Required<Pick<Provider, "certificates" | "hasFinalError">> = {
  certificates: { renewCommand: "kubeadm certs renew all", renewalField: "certificatesExpiryDays" },
  hasFinalError: (object) => /^(error|terminated)$/i.test(textAt(object, "status.instanceState") ?? ""),
};
