/** A person in whose name a request is sent. */
export interface Persona {
  user: string;
  groups: string[];
}
