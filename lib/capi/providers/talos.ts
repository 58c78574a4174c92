import type { ProviderProfile } from "./provider";

export const talos: ProviderProfile = {
  name: "Talos",
  groups: ["controlplane.cluster.x-k8s.io", "bootstrap.cluster.x-k8s.io"],
  kinds: /^Talos/,
  // It has neither cloud-init nor SSH.
  advice: { joinLog: "the server's log with talosctl dmesg, through port 50000" },
};
