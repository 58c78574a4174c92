// Runtime extensions that the core controller cannot reach.
import { isFalse, timesOf, type Condition } from "@/lib/kube/conditions";
import { fieldsAt } from "@/lib/kube/fields";
import type { ObjectRef } from "@/lib/kube/identity";
import { earliest } from "@/lib/kube/time";
import type { CacheReader } from "../cache/cache-reader";
import { Resource } from "../model/resource";
import { serviceOf } from "./webhooks";

export interface FailingExtension {
  config: Resource;
  conditions: Condition[];
  since?: number;
  /** Absent for an extension that is reached by URL. */
  service?: ObjectRef;
}

export const failingExtensionsIn = (reader: CacheReader): FailingExtension[] =>
  reader.ofKind({ group: "runtime.cluster.x-k8s.io", kind: "ExtensionConfig" }).flatMap((object) => {
    const config = new Resource(object);
    const conditions = config.conditionsOf("Discovered").filter(isFalse);
    if (conditions.length === 0 || config.isDeleting) return [];
    const service = serviceOf(fieldsAt(object, "spec.clientConfig"));
    return [{ config, conditions, since: earliest(timesOf(conditions)), service }];
  });
