import { InvalidArgumentError } from "commander";
import { selectorError } from "@/lib/api/selector-syntax";
import { TARGET_VERSION } from "@/lib/api/vocabulary";
import { parseDuration } from "@/lib/kube/time";

export function parseVersion(text: string): string {
  if (!TARGET_VERSION.test(text)) throw new InvalidArgumentError("Expected a Kubernetes version, such as v1.34.2.");
  return text;
}

export function parseCluster(text: string): string {
  if (!/^[^/]+\/[^/]+$/.test(text)) throw new InvalidArgumentError("Expected namespace/name.");
  return text;
}

export function parseSelector(text: string): string {
  const error = selectorError(text);
  if (error) throw new InvalidArgumentError(`${error}.`);
  return text;
}

export function parseTimeout(text: string): number {
  const duration = parseDuration(text);
  if (!duration) throw new InvalidArgumentError("Expected a duration above zero, such as 90m.");
  return duration;
}
