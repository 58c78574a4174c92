import { randomUUID } from "node:crypto";
import { seconds } from "@/lib/kube/time";
import type { Lock, Locks } from "@/server/store/locks";

export const LEASE_TIME = seconds(15);

/**
 * Which replica sends alerts. While the database is down the holder goes on, because an alert sent twice is better
 * than one never sent.
 */
export class SenderLease {
  isHeld = false;
  /** A remedy's lock has a slash in its name. */
  private readonly lock: Lock = { name: "alerts", holder: randomUUID(), actor: "Refloat" };
  private waitUntil = 0;

  constructor(
    private readonly locks: Locks,
    /** Runs before the lease counts as held. */
    private readonly onTaken: () => Promise<unknown>,
  ) {}

  async renew(): Promise<void> {
    const now = Date.now();
    try {
      if (await this.locks.extend(this.lock, now + LEASE_TIME)) {
        if (!this.isHeld) await this.onTaken();
        this.isHeld = true;
        return;
      }
      this.isHeld = false;
      if (now < this.waitUntil || !(await this.locks.take(this.lock, now, now + LEASE_TIME))) return;
      await this.onTaken();
      this.isHeld = true;
    } catch (error) {
      // The holder knows what it sent during the outage, so it gets the first chance when that is over.
      this.waitUntil = Date.now() + LEASE_TIME;
      throw error;
    }
  }

  async release(): Promise<void> {
    this.isHeld = false;
    await this.locks.release(this.lock);
  }
}
