import { polled } from "@/components/live/api";

export const tokensOptions = polled("/api/v1/tokens", {}, 10_000);
