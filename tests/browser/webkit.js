// Drives the system's WebKitGTK through W3C WebDriver. Playwright and Puppeteer can drive only their own builds of it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { expect } from "@playwright/test";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Calls `use` with a browser, and ends it afterwards. */
export async function withWebKit(use) {
  const screen = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1440x1000x24", "-nolisten", "tcp"]);
  const [display] = await once(screen.stdout, "data");
  const port = await freePort();
  const env = { ...process.env, DISPLAY: `:${Number(display)}` };
  const driver = spawn("WebKitWebDriver", [`--port=${port}`, "--host=127.0.0.1"], { env, stdio: "ignore" });
  const send = async (method, path, body) => {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: body && JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  };
  let session;
  try {
    await expect(() => send("GET", "/status")).toPass();
    session = `/session/${(await send("POST", "/session", { capabilities: {} })).sessionId}`;
    await send("POST", `${session}/window/rect`, { width: 1440, height: 1000 });
    const find = async (selector) =>
      Object.values(await send("POST", `${session}/element`, { using: "css selector", value: selector }))[0];
    await use({
      goto: (url) => send("POST", `${session}/url`, { url }),
      upload: async (selector, files) =>
        send("POST", `${session}/element/${await find(selector)}/value`, { text: files.join("\n") }),
      /** Runs `script` in the page on the element, or gives null if there is none. */
      evaluate: (selector, script, ...args) =>
        send("POST", `${session}/execute/sync`, {
          script: `const [selector, ...args] = arguments, found = document.querySelector(selector); return found && (${script})(found, ...args);`,
          args: [selector, ...args],
        }),
    });
  } finally {
    if (session) await send("DELETE", session).catch(() => undefined);
    driver.kill();
    screen.kill();
  }
}
