import { createContext } from "react";

/** Whether the user is an operator anywhere. It only spares a viewer a refusal: the server decides. */
export const IsOperator = createContext(true);
