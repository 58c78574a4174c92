import { Cluster } from "@/lib/capi/model/cluster";
import { follow } from "@/lib/capi/model/read-cluster";
import { Resource } from "@/lib/capi/model/resource";
import type { ObjectionTo } from "@/lib/diagnosis/offers";
import { remedyById } from ".";
import { nameOf } from "./remedy";

export const objectionTo: ObjectionTo = ({ remedy, object }, reader) => {
  const { preconditions } = remedyById(remedy);
  if (!preconditions) return undefined;
  const target = object instanceof Resource ? object : follow(reader, object, (found) => new Resource(found)).target;
  if (!target) return `${preconditions.caution(nameOf(object))}. It cannot be found.`;
  const top = target.ownerChain.at(-1);
  const cluster = top instanceof Cluster ? top : undefined;
  const failed = preconditions.check({ target, cluster, reader }).find(({ passed }) => !passed);
  // Advice is shown to tenants, who may not be told of another management cluster.
  const why = failed?.anonymous ?? failed?.detail;
  return (
    why && `${preconditions.caution(nameOf(target))}. ${why.charAt(0).toUpperCase()}${why.slice(1).replace(/\.$/, "")}.`
  );
};
