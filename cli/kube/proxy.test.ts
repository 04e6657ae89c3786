import { expect, it } from "vitest";
import { proxyFor } from "./proxy.ts";

it.each([
  ["https://api.corp.example", "", true],
  ["https://api.corp.example", "*", false],
  ["https://api.corp.example", "other, CORP.example", false],
  ["https://api.corp.example", "rp.example", true],
  ["https://corp.example", ".corp.example", true],
  ["https://api.corp.example", "*.corp.example", false],
  ["https://api.corp.example", "corp.example:443", false],
  ["https://api.corp.example:6443", "corp.example:443", true],
  ["https://10.1.2.3:6443", "10.0.0.0/8", false],
  ["https://11.1.2.3:6443", "10.0.0.0/8,11.0.0.0/99", true],
  ["https://[fd00::1]", "fd00::/8", false],
  ["https://127.0.0.1:6443", "", false],
  ["http://api.corp.example", "", false],
])("%s with NO_PROXY=%s is proxied: %s", (server, no_proxy, isProxied) => {
  expect(proxyFor(server, { HTTPS_PROXY: "proxy:3128", no_proxy })).toBe(
    isProxied ? "http://proxy:3128" : undefined,
  );
});
