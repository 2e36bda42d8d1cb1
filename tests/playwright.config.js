import { defineConfig } from "@playwright/test";
import { chromiumPath } from "./browser/browsers.js";

export default defineConfig({
  testDir: "browser",
  outputDir: "../test-results",
  reporter: "list",
  forbidOnly: true,
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 20_000,
    timezoneId: "UTC",
    launchOptions: { executablePath: chromiumPath },
  },
});
