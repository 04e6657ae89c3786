/** The page in Chromium. With SCREENSHOTS set to a folder, `shoot` leaves its pictures there. */
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { CHROMIUM } from "../interop/tools.ts";

const ANSWER_DELAY_MS = 150;

/** Starts a browser for one file's tests, and returns the function that opens a page in it. */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: CHROMIUM });
  });
  afterAll(() => browser.close());

  /** The test fails if the page throws, breaks its own policy, or asks anything of another server. */
  return async (address: URL, { mayBeRefused = false } = {}) => {
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
    const faults: string[] = [];
    const isExpected = (text: string) => mayBeRefused && text.startsWith("Failed to load resource");
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (message.type() === "error" && !isExpected(message.text())) faults.push(message.text());
    });
    page.on("request", (request) => request.url().startsWith(address.origin) || faults.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    // Over loopback an answer nearly always beats the test's next look, which would hide a test that forgets to wait for it.
    await page.route(/\/jobs\b/, async (route) => {
      await setTimeout(ANSWER_DELAY_MS);
      await route.continue();
    });
    await page.goto(address.href);
    return page;
  };
}

export const part = (page: Page, name: string) =>
  page.locator("section", { has: page.getByRole("heading", { name, exact: true }) });
export const textOf = (page: Page, name: string) => () => part(page, name).innerText();
export const textAt = (page: Page, selector: string) => () => page.locator(selector).innerText();

export async function shoot(page: Page, name: string) {
  const folder = process.env.SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), fullPage: true });
}

/** The first place on the screen where a canvas has one of the style sheet's colours. */
export async function findColour(page: Page, name: string, selector = ".timeline canvas") {
  await page.locator(selector).scrollIntoViewIfNeeded();
  const found = await page.waitForFunction(
    ([name, selector]) => {
      const canvas = document.querySelector(selector);
      const wanted = getComputedStyle(canvas).getPropertyValue(`--${name}`);
      const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const rgb = Number.parseInt(wanted.slice(1), 16);
      for (let i = 0; i < data.length; i += 4) {
        if (((data[i] << 16) | (data[i + 1] << 8) | data[i + 2]) !== rgb) continue;
        const { left, top } = canvas.getBoundingClientRect();
        return { x: left + ((i / 4) % width) + 1, y: top + Math.floor(i / 4 / width) + 1, wanted };
      }
    },
    [name, selector],
  );
  return found.jsonValue();
}
