import { isPlainText, Parser, unpack } from "../../wasm/etcdscope.js";
import type { Job, ParserNews } from "./protocol.ts";

function tell(news: ParserNews, bytes?: Uint8Array): void {
  self.postMessage(news, { transfer: bytes ? [bytes.buffer] : [] });
}

/** A stream into a reused buffer is over twice as fast in Chromium as any read that allocates. */
async function readInto(buffer: ArrayBuffer, blob: Blob): Promise<Uint8Array<ArrayBuffer>> {
  const reader = blob.stream().getReader({ mode: "byob" });
  let read = new Uint8Array(buffer, 0, 0);
  while (read.length < blob.size) {
    const { value, done } = await reader.read(new Uint8Array(read.buffer, read.length, blob.size - read.length));
    if (done) throw new Error("the file has shrunk");
    read = new Uint8Array(value.buffer, 0, read.length + value.length);
  }
  return read;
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
