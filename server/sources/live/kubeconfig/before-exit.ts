const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

const cleanUps = new Set<() => void>();

function listen(isWanted: boolean): void {
  process[isWanted ? "on" : "off"]("exit", cleanUpAll);
  // First, so that it also counts a listener that removes itself.
  for (const signal of SIGNALS) process[isWanted ? "prependListener" : "off"](signal, onSignal);
}

function cleanUpAll(): void {
  for (const cleanUp of cleanUps) cleanUp();
}

/** A command that handles the signal itself ends in good order. Any other would end at once. */
function onSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) > 1) return;
  listen(false);
  cleanUpAll();
  process.kill(process.pid, signal);
}

/** Runs `cleanUp` if Refloat exits, or a signal ends it. Returns the function that takes this back. */
export function beforeExit(cleanUp: () => void): () => void {
  if (cleanUps.size === 0) listen(true);
  cleanUps.add(cleanUp);
  return () => {
    if (cleanUps.delete(cleanUp) && cleanUps.size === 0) listen(false);
  };
}
