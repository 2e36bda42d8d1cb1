import type { Ending } from "../../wasm/etcdscope.js";

/** A range of a plain file is parsed in blocks of this size, which take the slots from that of its job on. */
export const BLOCK_BYTES = 4 << 20;

/** The first message to any worker. */
export interface Start {
  module: WebAssembly.Module;
  role: "engine" | "parser";
}

/** Where a batch belongs: the engine's number for its file, and its place in that file. */
export interface Slot {
  file: number;
  block: number;
}

export type Job =
  | { job: "open"; path: string; blob: File }
  | { job: "bytes"; path: string; bytes: Uint8Array }
  | { job: "range"; slot: Slot; blob: Blob; start: number; end: number }
  | { job: "packed"; slot: Slot; packed: Uint8Array };

/** An archive's entry that was small enough to be parsed where it was unpacked. */
export interface SmallEntry {
  path: string;
  batch: Uint8Array | undefined;
  ending: Ending;
}

/** Every job ends with `done`, but for an `open` that ends with `needs_bytes` and goes on as `bytes`. */
export type ParserNews =
  | { news: "plain"; path: string; blob: File }
  | { news: "begin"; path: string }
  | { news: "block"; packed: Uint8Array }
  | { news: "end"; ending: Ending }
  | { news: "small"; entries: SmallEntry[] }
  | { news: "progress"; bytes: number }
  | { news: "needs_bytes" }
  | { news: "done" }
  | { news: "batch"; slot: Slot; batch: Uint8Array; bytesRead: number }
  | { news: "unreadable"; slot: Slot };

export interface EngineCall {
  method: string;
  parameters: unknown[];
}

/** An exception in the engine. */
export interface Fault {
  isOutOfMemory: boolean;
  message: string;
}

/** The engine answers its calls in order. */
export type EngineReply = { value: unknown } | { fault: Fault };

/** A file as the user gave it. What is unpacked from it belongs to it. */
export interface Parent {
  origin: number;
  path: string;
}
