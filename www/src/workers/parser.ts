import { isPlainText, Parser, unpack } from "../../wasm/etcdscope.js";
import type { Job, ParserNews } from "./protocol.ts";

function tell(news: ParserNews, bytes?: Uint8Array): void {
  self.postMessage(news, { transfer: bytes ? [bytes.buffer] : [] });
}

/** A stream into a reused buffer is over twice as fast in Chromium as any read that allocates. */
async function readInto(spare: ArrayBuffer, blob: Blob): Promise<Uint8Array<ArrayBuffer>> {
  const reader = blob.stream().getReader({ mode: "byob" });
  // Each read detaches the buffer that it is given, and every view of it, and returns a new one.
  let buffer = spare;
  for (let filled = 0; filled < blob.size; ) {
    const { value, done } = await reader.read(new Uint8Array(buffer, filled, blob.size - filled));
    if (done) throw new Error("the file has shrunk");
    filled += value.length;
    buffer = value.buffer;
  }
  return new Uint8Array(buffer, 0, blob.size);
}

export function serveParser(): (event: MessageEvent<Job>) => Promise<void> {
  const parser = new Parser();
  const spare: ArrayBuffer[] = [];

  return async ({ data: job }) => {
    if (job.job === "packed") {
      const batch = parser.parsePacked(job.packed);
      tell({ news: "batch", slot: job.slot, batch, bytesRead: 0 }, batch);
    } else if (job.job === "range") {
      const range = job.blob.slice(job.start, job.end);
      const reused = spare.pop();
      const buffer = reused && reused.byteLength >= range.size ? reused : new ArrayBuffer(range.size);
      const text = await readInto(buffer, range).catch(() => undefined);
      if (!text) return tell({ news: "unreadable", slot: job.slot });
      const batch = parser.parse(text);
      spare.push(text.buffer);
      tell({ news: "batch", slot: job.slot, batch, bytesRead: text.length }, batch);
    } else if (isPlainText(job.blob)) {
      tell({ news: "plain", path: job.path, blob: job.blob });
    } else {
      unpack(job.path, job.blob, {
        begin: (path) => tell({ news: "begin", path }),
        block: (packed) => tell({ news: "block", packed }, packed),
        end: (ending) => tell({ news: "end", ending }),
        progress: (bytes) => tell({ news: "progress", bytes }),
      });
      tell({ news: "unpacked" });
    }
  };
}
