import { textAt, valueAt } from "@/lib/kube/fields";
import { readRef, type ObjectRef } from "@/lib/kube/identity";
import { Resource } from "./resource";

/** An IPAddressClaim: a server's request for an address from a pool. */
export class AddressClaim extends Resource {
  override get isProvisioned(): boolean {
    return textAt(this.object, "status.addressRef.name") !== undefined;
  }

  get poolRef(): ObjectRef | undefined {
    return readRef(valueAt(this.object, "spec.poolRef"), this.namespace);
  }
}
