import {
  canReadFiles,
  isPlainText,
  Parser,
  packAgain,
  type UnpackListener,
  unpack,
  unpackBytes,
} from "../../wasm/etcdscope.js";
import { blockReader } from "./blocks.ts";
import { BLOCK_BYTES, buffersOf, type Job, type ParserNews, type Slot, type SmallEntry } from "./protocol.ts";

function tell(news: ParserNews): void {
  self.postMessage(news, { transfer: buffersOf(news) });
}

function unpackContainer(path: string, file: Blob | Uint8Array): void {
  const ENTRIES_PER_MESSAGE = 500;
  const entries: SmallEntry[] = [];
  const listener: UnpackListener = {
    begin: (path) => tell({ news: "begin", path }),
    block: (packed) => tell({ news: "block", packed }),
    parsed: (batch) => tell({ news: "parsed", batch }),
    leavesPacking: () => tell({ news: "leaves_packing" }),
    end: (ending) => tell({ news: "end", ending }),
    whole: (path, batch, ending) => {
      if (entries.push({ path, batch, ending }) === ENTRIES_PER_MESSAGE)
        tell({ news: "small", entries: entries.splice(0) });
    },
    progress: (bytes) => tell({ news: "progress", bytes }),
  };
  if (file instanceof Blob) unpack(path, file, listener);
  else unpackBytes(path, file, listener);
  tell({ news: "small", entries });
}

export function serveParser(): (event: MessageEvent<Job>) => Promise<void> {
  const parser = new Parser();

  async function parseRange(range: Blob, { file, block: first }: Slot): Promise<void> {
    const reader = blockReader(range);
    for (let start = 0, block = first; start < range.size; start += BLOCK_BYTES, block++) {
      const length = Math.min(BLOCK_BYTES, range.size - start);
      const text = await reader.next(length).catch(() => undefined);
      if (text) {
        const batch = parser.parse(text);
        reader.release(text);
        tell({ news: "batch", slot: { file, block }, batch, bytesRead: length });
      } else {
        tell({ news: "unreadable", slot: { file, block } });
      }
    }
  }

  return async ({ data: job }) => {
    if (job.job === "reuse") return parser.reuse(job.batch.buffer as ArrayBuffer);
    if (job.job === "packed") {
      const batch = parser.parsePacked(job.packed);
      tell({ news: "batch", slot: job.slot, batch, bytesRead: 0 });
    } else if (job.job === "pack") {
      packAgain(job.blob, (offset: number, packed: Uint8Array) =>
        tell({ news: "text", file: job.file, offset, packed }),
      );
    } else if (job.job === "range") {
      await parseRange(job.blob.slice(job.start, job.end), job.slot);
    } else if (job.job === "bytes") {
      unpackContainer(job.path, job.bytes);
    } else if (!canReadFiles()) {
      tell({ news: "needs_bytes" });
      return;
    } else if (isPlainText(job.blob)) {
      tell({ news: "plain", path: job.path, blob: job.blob });
    } else {
      unpackContainer(job.path, job.blob);
    }
    tell({ news: "done", job: job.job });
  };
}
