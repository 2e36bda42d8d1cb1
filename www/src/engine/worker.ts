// One script serves every role, so that the page holds the wasm bindings once.
import init from "../../wasm/etcdscope.js";
import { serveEngine } from "./engine.ts";
import { serveParser } from "./parser.ts";
import type { Start } from "./protocol.ts";
import { serveRehearsal } from "./rehearsal.ts";

// The page treats a worker's error as its death, and a rejected promise would not raise one.
self.onunhandledrejection = (event: PromiseRejectionEvent): void => reportError(event.reason);

self.onmessage = async ({ data: { module, role } }: MessageEvent<Start>): Promise<void> => {
  const early: MessageEvent[] = [];
  self.onmessage = (event: MessageEvent): number => early.push(event);
  await init({ module_or_path: module });
  const serve = { engine: serveEngine, parser: serveParser, rehearsal: serveRehearsal }[role]();
  self.onmessage = serve;
  early.forEach(serve);
};
