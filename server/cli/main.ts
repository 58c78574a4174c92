import { CommanderError } from "commander";
import { program } from "./program";
import { printable } from "./terminal";

const COULD_NOT_RUN = 2;

// As in `refloat check | head`.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});
// Next would report a log that has lost its reader to that same log, for ever.
process.stderr.on("error", () => {});

try {
  await program.parseAsync();
} catch (error) {
  // Commander has printed its own message by now.
  if (!(error instanceof CommanderError))
    console.error(`refloat: ${printable(error instanceof Error ? error.message : String(error))}`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : COULD_NOT_RUN;
}
