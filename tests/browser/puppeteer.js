// Playwright cannot drive a stock Firefox, so Firefox's test and the benchmark use Puppeteer.
import puppeteer from "puppeteer-core";
import { chromiumPath, firefoxPath } from "./browsers.js";

export function launch(browser, options = {}) {
  const asRoot = browser === "chrome" && process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const executablePath = browser === "chrome" ? chromiumPath : firefoxPath;
  return puppeteer.launch({ browser, executablePath, args: asRoot, protocolTimeout: 600_000, ...options });
}
