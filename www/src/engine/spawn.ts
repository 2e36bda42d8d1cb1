import wasm from "../../wasm/etcdscope_bg.wasm?packed";
import { unpackEmbedded } from "./embedded.ts";
import type { Start } from "./protocol.ts";
import BlobWorker from "./worker.ts?worker&inline";

let compiled: Promise<WebAssembly.Module> | undefined;

/** The module is compiled once, for all workers. */
export async function spawn(role: Start["role"]): Promise<Worker> {
  compiled ??= unpackEmbedded(wasm).then((bytes) => WebAssembly.compile(bytes));
  const start: Start = { module: await compiled, role };
  const worker = new BlobWorker({ name: role });
  worker.postMessage(start);
  return worker;
}
