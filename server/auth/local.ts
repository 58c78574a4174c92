import { userInfo } from "node:os";
import type { Authenticator } from "./authenticator";
import { operatorOfEverything } from "./caller";

function localName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under an id that has no name.
    return `uid ${process.getuid?.()}`;
  }
}

/** Without sign-in, whoever reaches the console is taken to be the user who started it. */
export function localAuthenticator(): Authenticator {
  const caller = operatorOfEverything(localName());
  return { identify: () => Promise.resolve(caller) };
}
