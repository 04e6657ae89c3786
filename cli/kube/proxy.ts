/** The proxy that kubectl would use. Its rules are Go's, which unlike those of Node's libraries know address ranges. */
import { BlockList, isIP } from "node:net";

const NEVER_PROXIED = ["localhost", "127.0.0.0/8", "::1/128"];

export function proxyFor(server: string, environment: NodeJS.ProcessEnv): string | undefined {
  if (!URL.canParse(server)) return undefined;
  const variable = (name: string): string => environment[name] || environment[name.toLowerCase()] || "";
  const { protocol, hostname, port } = new URL(server);
  const isSecure = protocol === "https:";
  const proxy = variable(isSecure ? "HTTPS_PROXY" : "HTTP_PROXY");
  const rules = [...NEVER_PROXIED, ...variable("NO_PROXY").toLowerCase().split(",")];
  const targets = [hostname, `${hostname}:${port || (isSecure ? 443 : 80)}`];
  const address = hostname.replace(/^\[|\]$/g, "");
  const isExempt = (rule: string): boolean =>
    rule === "*" ||
    rule === address ||
    isInRange(address, rule) ||
    targets.some((target) => isInDomain(target, rule));
  if (!proxy || rules.some((rule) => isExempt(rule.trim()))) return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}

/** With a leading dot, a rule is for the subdomains alone. */
function isInDomain(target: string, rule: string): boolean {
  const domain = rule.replace(/^\*\./, ".");
  return target === domain || target.endsWith(domain.startsWith(".") ? domain : `.${domain}`);
}

function isInRange(address: string, rule: string): boolean {
  const [, network = "", bits] = /^(.*)\/(\d+)$/.exec(rule) ?? [];
  const version = isIP(address);
  if (version === 0 || isIP(network) !== version || Number(bits) > (version === 4 ? 32 : 128)) return false;
  const family = version === 4 ? "ipv4" : "ipv6";
  const range = new BlockList();
  range.addSubnet(network, Number(bits), family);
  return range.check(address, family);
}
