const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

const cleanUps = new Set<() => void>();
let isListening = false;

/** The listeners stay, because Node drops a signal that is on its way when the last listener is removed. */
function listen(): void {
  if (isListening) return;
  isListening = true;
  process.on("exit", cleanUpAll);
  // First, so that it also counts a listener that removes itself.
  for (const signal of SIGNALS) process.prependListener(signal, onSignal);
}

function cleanUpAll(): void {
  for (const cleanUp of cleanUps) cleanUp();
}

/** A command that handles the signal itself ends in good order. Any other would end at once. */
function onSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) > 1) return;
  cleanUpAll();
  process.off(signal, onSignal).kill(process.pid, signal);
}

/**
 * Creates something that must not outlive Refloat, and runs `cleanUp` if Refloat exits or a signal ends it.
 * `create` must be synchronous, so that no signal is handled before `cleanUp` is known. `forget` takes `cleanUp` back.
 */
export function cleanUpAtExit<T>(create: () => T, cleanUp: () => void): { created: T; forget: () => void } {
  listen();
  const created = create();
  cleanUps.add(cleanUp);
  return { created, forget: () => void cleanUps.delete(cleanUp) };
}
