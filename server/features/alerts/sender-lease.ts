import { randomUUID } from "node:crypto";
import { seconds } from "@/lib/kube/time";
import type { Lock, Locks } from "@/server/store/locks";

const LEASE_TIME = seconds(15);

/** A remedy's lock has a slash in its name, so these never meet one. */
const SENDER = "alerts";
// Replicas of an older release look for this exact name during a rolling update.
const standby = (unreadableSources: number): string => `alerts standby with ${unreadableSources} blind spots`;

/** Decides whether this process sends alerts. */
export type Lease = Pick<SenderLease, "isHeld" | "renew" | "hasBetterStandby" | "release">;

/** The lease of a process that can have no rival, which sends whether or not the database works. */
export class SoleSender implements Lease {
  isHeld = false;

  constructor(private readonly onTaken: () => Promise<unknown>) {}

  async renew(): Promise<void> {
    if (!this.isHeld) await this.onTaken().finally(() => (this.isHeld = true));
  }

  hasBetterStandby(): Promise<boolean> {
    return Promise.resolve(false);
  }

  async release(finish: () => Promise<unknown>): Promise<void> {
    this.isHeld = false;
    await finish();
  }
}

/**
 * Elects the replica that sends alerts. While the database is down the holder goes on, because an alert sent twice is
 * better than one never sent. `unreadableSources` counts the management clusters that a replica cannot read in full.
 */
export class SenderLease {
  isHeld = false;
  private readonly holder = randomUUID();
  private waitUntil = 0;

  constructor(
    private readonly locks: Locks,
    /** Runs before the lease counts as held. */
    private readonly onTaken: () => Promise<unknown>,
  ) {}

  async renew(unreadableSources: number): Promise<void> {
    try {
      if (await this.hold(SENDER, Date.now() >= this.waitUntil)) {
        if (!this.isHeld) await this.onTaken();
        this.isHeld = true;
      } else {
        await this.hold(standby(unreadableSources), true);
      }
    } catch (error) {
      // The holder knows what it sent during the outage, so it gets the first chance when that is over.
      this.waitUntil = Date.now() + LEASE_TIME;
      throw error;
    }
  }

  async hasBetterStandby(unreadableSources: number): Promise<boolean> {
    for (let fewer = 0; fewer < unreadableSources; fewer++) {
      const offer = await this.locks.find(standby(fewer));
      if (offer && offer.actor !== this.holder && offer.expiresAt > Date.now()) return true;
    }
    return false;
  }

  /** Sends nothing more, and lets go once `finish` has recorded what was sent. */
  async release(finish: () => Promise<unknown>): Promise<void> {
    this.isHeld = false;
    await finish();
    this.waitUntil = Date.now() + seconds(3);
    await this.locks.release(this.lock(SENDER));
  }

  private async hold(name: string, mayTake: boolean): Promise<boolean> {
    const now = Date.now();
    if (await this.locks.extend(this.lock(name), now + LEASE_TIME)) return true;
    this.isHeld = false;
    return mayTake && this.locks.take(this.lock(name), now, now + LEASE_TIME);
  }

  private lock(name: string): Lock {
    return { name, holder: this.holder, actor: this.holder };
  }
}
