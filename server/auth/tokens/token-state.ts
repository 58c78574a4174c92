import type { Token } from "@/lib/api/tokens";
import type { StoredToken } from "@/server/store/tokens";
import type { TokenSettings } from "../settings";

/** It lets secret scanners find a token, and tells it from the bearer tokens that a sign-in proxy passes on. */
export const TOKEN_PREFIX = "refloat_";

/**
 * Refloat hears from the identity provider about a person only while they are signed in. So a token's rights lapse when
 * its owner stays away, as someone who has left does.
 */
export function stateOf(token: StoredToken, settings: TokenSettings, now: number): Token["state"] {
  const { right, createdAt, expiresAt, ownerSeenAt = -Infinity } = token;
  if (now >= Math.min(expiresAt, createdAt + settings.maxLifetime)) return "expired";
  if (now - ownerSeenAt > settings.viewerGrace) return "suspended";
  return right.role === "operator" && now - ownerSeenAt > settings.operatorGrace ? "read-only" : "active";
}
