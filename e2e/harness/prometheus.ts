// A real Alertmanager on loopback, and promtool.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { freePorts, startDaemon } from "./daemon";
import { install, PLATFORM, type Software } from "./install";
import { retry } from "./retry";
import { findOrAptInstall, onPath } from "./system";

const released = (name: string, version: string): Software => ({
  name: `${name}-${version}`,
  release: {
    url: `https://github.com/prometheus/${name}/releases/download/v${version}/${name}-${version}.${PLATFORM}.tar.gz`,
    depth: 1,
  },
});

export async function findPromtool() {
  const program =
    findOrAptInstall("prometheus", () => onPath("promtool")) ??
    join(await install(released("prometheus", "2.42.0")), "promtool");
  return (args: string[], input?: string) => {
    const { status, stdout, stderr } = spawnSync(program, args, { input, encoding: "utf8" });
    return { status, output: stdout + stderr };
  };
}

export interface ActiveAlert {
  labels: Record<string, string>;
  annotations: Record<string, string>;
  generatorURL: string;
}

/** It passes every alert on to `notifyUrl`, on firing and on resolving. */
export async function startAlertmanager(folder: string, notifyUrl: string) {
  const program =
    findOrAptInstall("prometheus-alertmanager", () => onPath("prometheus-alertmanager") ?? onPath("alertmanager")) ??
    join(await install(released("alertmanager", "0.25.0")), "alertmanager");
  const config = {
    route: { receiver: "pager", group_by: ["..."], group_wait: "0s", group_interval: "1s" },
    receivers: [{ name: "pager", webhook_configs: [{ url: notifyUrl }] }],
  };
  writeFileSync(join(folder, "alertmanager.json"), JSON.stringify(config));
  const address = `127.0.0.1:${(await freePorts(1))[0]}`;
  const flags = Object.entries({
    "config.file": join(folder, "alertmanager.json"),
    "storage.path": join(folder, "alertmanager"),
    "web.listen-address": address,
    "cluster.listen-address": "",
  }).map(([flag, value]) => `--${flag}=${value}`);
  const daemon = startDaemon(program, flags, join(folder, "alertmanager.log"));
  const url = `http://${address}`;
  const active = async () => (await (await fetch(`${url}/api/v2/alerts`)).json()) as ActiveAlert[];
  await retry(active, () => daemon.assertRunning());
  return { url, active, stop: () => daemon.kill() };
}
