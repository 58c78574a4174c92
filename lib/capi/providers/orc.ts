import { textAt } from "@/lib/kube/fields";
import type { Provider } from "./provider";

export const orc: Provider = {
  name: "OpenStack Resource Controller",
  kinds: /^Image$/,
  readReference(path, value, namespace) {
    const name = path === "spec.cloudCredentialsRef" ? textAt(value, "secretName") : undefined;
    return name === undefined ? undefined : { group: "", kind: "Secret", namespace, name };
  },
};
