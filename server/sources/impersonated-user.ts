/** Whom the API server should take a request to be from, as with `kubectl --as`. */
export interface ImpersonatedUser {
  user: string;
  groups: string[];
}
