// The commands and their flags. The manual's reference is made from them.
import { Argument, Command, InvalidArgumentError, Option } from "commander";
import { REMEDY_LABELS } from "@/lib/api/action-labels";
import { SEVERITIES } from "@/lib/api/vocabulary";
import manifest from "@/package.json";
import {
  parseTime,
  parseTimeout,
  parseVersion,
  withClientOptions,
  withClusterFilter,
  withSourceOptions,
} from "./options";
import { printJson } from "./terminal";

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError("Expected a number from 0 to 65535.");
  return Number(text);
}

const outputOption = (...more: string[]) =>
  new Option("--output <format>", "how to print the result").choices(["text", "json", ...more]).default("text");

const allowUncheckedOption = () =>
  new Option("--allow-unchecked <id>", "accept this check if it cannot be made; repeatable").argParser(
    (id, earlier?: string) => (earlier ? `${earlier},${id}` : id),
  );

/** Loads a command only when it is run, so that `check` does not wait for Next. Its result is the exit status. */
const lazily =
  <Given extends unknown[]>(load: () => Promise<(...given: Given) => Promise<number | void>>) =>
  async (...given: Given) => {
    process.exitCode = (await (await load())(...given)) ?? undefined;
  };

export const program = new Command("refloat")
  .description(manifest.description)
  .version(manifest.version)
  .exitOverride();

withSourceOptions(program.command("serve"))
  .description("serve the dashboard")
  .option("--host <address>", "the address to listen on (default: 127.0.0.1)")
  .option("--port <number>", "the port to listen on; 0 picks a free one (default: 3000)", parsePort)
  .option("--metrics-port <number>", "a port for Prometheus metrics and probes (default: none)", parsePort)
  .option("--status-only", "serve only the status page, without sign-in and without a console")
  .option("--allow-writes", "let remedies write to the management clusters")
  .option("--data-dir <folder>", "where to keep the database (default: the user's data folder)")
  .addOption(new Option("--demo-without-kubeconfig").hideHelp())
  .addOption(new Option("--dev").hideHelp())
  // React and Next read this as they load, and are larger and slower in development.
  .hook("preAction", (command) => {
    Object.assign(process.env, { NODE_ENV: command.getOptionValue("dev") ? "development" : "production" });
  })
  .action(lazily(async () => (await import("./commands/serve")).serve));

withClusterFilter(withClientOptions(program.command("check")))
  .description("diagnose once and print the findings")
  .addOption(
    new Option("--fail-on <severity>", "the mildest finding that fails (default: warning)").choices(SEVERITIES),
  )
  .addOption(outputOption())
  .addHelpText(
    "after",
    "\nExit status: 0 passed, 1 a finding or something unreadable, 2 could not run, or nothing matches.",
  )
  .action(lazily(async () => (await import("./commands/check")).check));

withClusterFilter(withClientOptions(program.command("clusters")))
  .description("list the clusters, or where each stands on its way to a Kubernetes version")
  .option("--to <version>", "such as v1.34.2", parseVersion)
  .addOption(allowUncheckedOption())
  .addOption(outputOption("csv"))
  .addHelpText("after", "\nExit status: 0 listed; 2 clusters may be missing from the list, or it could not run.")
  .action(lazily(async () => (await import("./commands/clusters")).clusters));

withClientOptions(program.command("plan"))
  .description("run a remedy's guards and print its kubectl commands; never writes")
  .argument("<remedy>", Object.keys(REMEDY_LABELS).join(", "))
  .argument("<object>", "Kind/namespace/name, or Kind//name")
  .option("--on <name>", "the management cluster, if several have the object")
  .addOption(outputOption())
  .addHelpText("after", "\nExit status: 0 allowed, 1 refused, 2 could not run.")
  .action(lazily(async () => (await import("./commands/plan")).plan));

withClientOptions(program.command("check-move"))
  .description("say what clusterctl move would take from a namespace, leave behind or refuse")
  .requiredOption("--namespace <name>", "the namespace to move")
  .option("--from <name>", "the source, if several management clusters have clusters there")
  .option("--to <name>", "the target, to compare providers, versions and CRDs")
  .addOption(allowUncheckedOption())
  .addOption(outputOption())
  .addHelpText("after", "\nExit status: 0 ready, 1 not ready, 2 a check could not be made, or it could not run.")
  .action(lazily(async () => (await import("./commands/check-move")).checkMove));

withClusterFilter(withClientOptions(program.command("check-upgrade")))
  .description("say which clusters are ready for a Kubernetes version, and what stands in the way")
  .requiredOption("--to <version>", "such as v1.34.2", parseVersion)
  .option("--strict", "exit 1 on a warning too, and on a check that could not be made")
  .addOption(allowUncheckedOption())
  .addOption(outputOption())
  .addHelpText(
    "after",
    "\nExit status: 0 all may be upgraded, 1 some are blocked, 2 a check could not be made, it could not run, or nothing matches.",
  )
  .action(lazily(async () => (await import("./commands/check-upgrade")).checkUpgrade));

withClusterFilter(withClientOptions(program.command("wait")))
  .description("show the clusters' progress until the controllers have applied each spec and all are healthy")
  .option("--to <version>", "also wait until each spec asks for this Kubernetes version", parseVersion)
  .option("--timeout <duration>", "give up after this long, such as 90m (default: never)", parseTimeout)
  .addOption(allowUncheckedOption())
  .addOption(outputOption())
  .addHelpText(
    "after",
    "\nExit status: 0 all are healthy, 1 one is stuck, 2 timed out, some Nodes' versions cannot be seen, nothing matches, or it could not run.",
  )
  .action(lazily(async () => (await import("./commands/wait")).wait));

withClientOptions(program.command("mcp"))
  .description("serve read-only tools to an assistant, by the Model Context Protocol on standard I/O")
  .action(lazily(async () => (await import("./commands/mcp")).mcp));

withSourceOptions(program.command("snapshot"))
  .description("write a redacted dump, which --snapshot diagnoses as the live fleet would be")
  .requiredOption("--to <folder>", "a new or empty folder")
  .addHelpText("after", "\nExit status: 0 written, also if something was unreadable; 2 could not run.")
  .action(lazily(async () => (await import("./commands/snapshot")).snapshot));

withSourceOptions(program.command("record"))
  .description("write every change to a redacted recording, until interrupted")
  .requiredOption("--to <file>", "a new file, which is gzipped if its name ends in .gz")
  .option("--for <duration>", "stop after this long, such as 30m")
  .addHelpText("after", "\nExit status: 0 written, also if something was unreadable; 2 could not run.")
  .action(lazily(async () => (await import("./commands/record")).record));

program
  .command("replay")
  .description("diagnose a recording on its own clock, and print what opened and closed")
  .argument("<file>", "JSON Lines of {at, type, object}, plain or gzipped; - for standard input")
  .option("--until <time>", "stop at this time, or let time pass up to it (default: the last line's)", parseTime)
  .option("--config <file>", "settings, for their patience (default: ./refloat.yaml, if it exists)")
  .addOption(outputOption())
  .addHelpText("after", "\nExit status: 0 nothing above info opened, 1 something did, 2 could not run.")
  .action(lazily(async () => (await import("./commands/replay")).replay));

program
  .command("test-alerts")
  .description("send a test alert to each receiver in the config, and resolve it")
  .option("--config <file>", "settings (default: ./refloat.yaml)")
  .option("--for <duration>", "how long it fires, which must outlast Alertmanager's group_wait", "45s")
  .addHelpText("after", "\nExit status: 0 all delivered, 1 some failed, 2 could not run.")
  .action(lazily(async () => (await import("./commands/test-alerts")).testAlerts));

program
  .command("schema")
  .description("print the OpenAPI document, or the JSON Schema of refloat.yaml")
  .addArgument(new Argument("<name>").choices(["openapi", "config"]))
  .action(async (name: "openapi" | "config") => {
    if (name === "openapi") printJson((await import("@/server/api/operations")).describeApi());
    else printJson((await import("./config/config-schema")).configJsonSchema());
  });
