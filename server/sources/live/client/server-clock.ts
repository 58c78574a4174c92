import { seconds } from "@/lib/kube/time";

/** The Date header has whole seconds, and no rule or guard turns on less than this. */
const TOLERANCE = seconds(5);

/** How far the API server's clock is ahead of Refloat's, from the Date header of its responses. */
export class ServerClock {
  /** Zero while the clocks agree. It changes only when a response rules it out, since a change reruns every rule. */
  skew = 0;

  observe(date: string | undefined, sentAt: number, receivedAt: number): void {
    const serverTime = Date.parse(date ?? "");
    if (Number.isNaN(serverTime)) return;
    // The server read its clock at some moment between the request and the response.
    const [least, most] = [serverTime - receivedAt, serverTime + seconds(1) - sentAt];
    const fits = (skew: number) => skew >= least - TOLERANCE && skew <= most + TOLERANCE;
    if (!fits(this.skew)) this.skew = fits(0) ? 0 : seconds(Math.round((least + most) / 2000));
  }
}
