// Tests work on a few clusters, so the processes that run them optimize late.
import { optimizeLater } from "@/server/fleet/tune-v8";

optimizeLater();
