import { pino, type Logger } from "pino";
import { escapeControls } from "@/lib/api/json";

/** JSON lines on standard error. */
export const createLog = (): Logger =>
  pino(
    { base: undefined, timestamp: pino.stdTimeFunctions.isoTime, hooks: { streamWrite: escapeControls } },
    process.stderr,
  );
