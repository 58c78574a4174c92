import { userInfo } from "node:os";
import type { Caller } from "@/server/actions/context";

/** Without sign-in, whoever reaches the console is taken to be the user who started it. */
export function localCaller(): Caller {
  try {
    return { name: userInfo().username };
  } catch {
    // A container may run under an id that has no name.
    return { name: `uid ${process.getuid?.()}` };
  }
}
