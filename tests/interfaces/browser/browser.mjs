// Starts a headless browser that can reach no network, but only a test's own server at 127.0.0.1.
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";

const puppeteer = createRequire(import.meta.url)("puppeteer-core"); // an import would ignore NODE_PATH

function pathOf(...names) {
  const script = 'for name; do command -v "$name" && exit; done; echo "no browser: $*" >&2; exit 1';
  return execFileSync("sh", ["-c", script, "sh", ...names.filter(Boolean)]).toString().trim();
}

const LAUNCHERS = {
  chromium: () => puppeteer.launch({
    executablePath: pathOf(process.env.CHROMIUM, "chromium"),
    pipe: true,
    args: [
      "--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server", "--disable-smooth-scrolling",
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []), // without which it will not start as root
    ],
  }),
  firefox: () => puppeteer.launch({
    browser: "firefox",
    executablePath: pathOf(process.env.FIREFOX, "firefox-esr", "firefox"),
    timeout: 120_000,
    extraPrefsFirefox: {
      "network.dns.disabled": true,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
      "network.proxy.type": 0,
      "network.trr.mode": 5,
      "general.smoothScroll": false,
    },
  }),
};

export const launch = (name) => LAUNCHERS[name]();
