// Finds the system's browsers. CHROMIUM and FIREFOX in the environment name others.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

function find(setting, names, macApplication) {
  const onPath = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  return process.env[setting] ?? [...onPath, `/Applications/${macApplication}`].find(existsSync);
}

export const chromiumPath = find(
  "CHROMIUM",
  ["google-chrome", "chromium", "chromium-browser"],
  "Google Chrome.app/Contents/MacOS/Google Chrome",
);
export const firefoxPath = find("FIREFOX", ["firefox-esr", "firefox"], "Firefox.app/Contents/MacOS/firefox");

/** WebKitGTK's driver, which needs a display. macOS has neither. */
export const hasWebKit = process.platform === "linux";

export function missingPackages() {
  const lacks = (program) => hasWebKit && !find("", [program], program);
  return [
    !chromiumPath && "chromium",
    !firefoxPath && "firefox-esr",
    lacks("WebKitWebDriver") && "webkit2gtk-driver",
    lacks("Xvfb") && "xvfb",
  ].filter(Boolean);
}
