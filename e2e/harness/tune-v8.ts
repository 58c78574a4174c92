// The processes that run the tests are tuned as Refloat's own are.
import { optimizeLater } from "@/server/fleet/tune-v8";

optimizeLater();
