// What a provider's log says about one object. It lies in the cache beside the objects, so rules read it as they do Events.

/** One error, with its repeats. The text is that of the last time. */
export interface LoggedError {
  text: string;
  count: number;
  firstAt: number;
  lastAt: number;
}

export interface LogReading {
  /** The newest first. They stay while the log cannot be read. */
  errors: LoggedError[];
  /** How far back the log was read. */
  since?: number;
  /** Why the last try did not read it. `unsure`: what was read may lack this object's lines. */
  problem?: "forbidden" | "failed" | "unsure";
}

/** By the key of the object that each is about. */
export type LogReadings = ReadonlyMap<string, LogReading>;
