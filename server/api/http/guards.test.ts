import { expect, test } from "vitest";
import { isLoopbackHost } from "./guards";

test.each(["localhost", "LocalHost:3000", "127.0.0.1", "127.0.0.2:8080", "[::1]:3000"])("accepts %s", (host) => {
  expect(isLoopbackHost(host)).toBe(true);
});

test.each([undefined, "", "example.test", "localhost.example.test", "127.0.0.1.example.test", "localhost:80@a.test"])(
  "refuses %s",
  (host) => {
    expect(isLoopbackHost(host)).toBe(false);
  },
);
