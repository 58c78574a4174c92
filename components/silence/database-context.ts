import { createContext } from "react";

/** True for the demo or a dump without a data folder, where a silence ends with the process. */
export const IsDatabaseInMemory = createContext(false);
