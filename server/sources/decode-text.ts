import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** Reads bytes as kubectl does: as UTF-8, unless a byte order mark says UTF-16. A byte that is neither becomes U+FFFD. */
export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes, "utf-8");
