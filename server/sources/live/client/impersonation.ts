import type { ImpersonatedUser } from "../../impersonated-user";
import type { Credentials } from "../connection";
import { ApiError } from "./api-error";

/** The server trims a header, so " system:masters" would arrive without its space. An empty user would be Refloat. */
const mayImpersonate = (name: string): boolean => !/^(system:|\s|$)|\p{Cc}/iu.test(name);

/** Node writes headers as Latin-1, and the API server reads UTF-8. */
export const asBytes = (text: string): string => Buffer.from(text).toString("latin1");

/** Replaces whatever the kubeconfig impersonates, whose groups would otherwise become the person's. */
export function impersonate(
  headers: Credentials["headers"],
  { user, groups }: ImpersonatedUser,
): Credentials["headers"] {
  if (!mayImpersonate(user)) throw new ApiError("credentials", `Refloat never impersonates ${JSON.stringify(user)}`);
  const allowed = groups.filter(mayImpersonate).map(asBytes);
  return {
    ...Object.fromEntries(Object.entries(headers).filter(([name]) => !name.startsWith("impersonate-"))),
    "impersonate-user": asBytes(user),
    ...(allowed.length > 0 && { "impersonate-group": allowed }),
  };
}
