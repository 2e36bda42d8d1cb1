import type { PageEngine } from "./engine.ts";
import type { EngineCall, EngineReply, SmallEntry } from "./protocol.ts";

export type Method = Exclude<keyof PageEngine, symbol>;

export class EngineStopped extends Error {}

/** The page's end of the engine worker. If the worker dies, every call fails: none is left waiting. */
export class EngineClient {
  readonly #worker: Worker;
  #waiting: { resolve: (value: unknown) => void; reject: (error: EngineStopped) => void }[] = [];
  #filesOpened = 0;
  isStopped = false;

  constructor(worker: Worker, onDeath: () => void) {
    this.#worker = worker;
    worker.onmessage = ({ data }: MessageEvent<EngineReply>): void => this.#waiting.shift()?.resolve(data.value);
    worker.onerror = (): void => {
      if (this.isStopped) return;
      this.stop();
      onDeath();
    };
  }

  call<M extends Method>(method: M, ...parameters: Parameters<PageEngine[M]>): Promise<ReturnType<PageEngine[M]>> {
    if (this.isStopped) return Promise.reject(new EngineStopped());
    const transfer = parameters.filter((value) => value instanceof Uint8Array).map((bytes) => bytes.buffer);
    this.#worker.postMessage({ method, parameters } satisfies EngineCall, transfer);
    return new Promise((resolve, reject) => {
      this.#waiting.push({ resolve: resolve as (value: unknown) => void, reject });
    });
  }

  /** Returns the engine's number for the file at once, since it numbers them in order. */
  open(path: string, plainFile?: Blob): number {
    this.call("open", path, plainFile).catch(ignoreStop);
    return this.#filesOpened++;
  }

  addSmall(entries: SmallEntry[]): Promise<boolean> {
    this.#filesOpened += entries.length;
    return this.call("addSmall", this.#filesOpened - entries.length, entries);
  }

  stop(): void {
    this.isStopped = true;
    this.#worker.terminate();
    for (const { reject } of this.#waiting.splice(0)) reject(new EngineStopped());
  }
}

/** The engine's death is dealt with once, where it was started, and not by each caller. */
export function ignoreStop(error: unknown): undefined {
  if (!(error instanceof EngineStopped)) throw error;
}
