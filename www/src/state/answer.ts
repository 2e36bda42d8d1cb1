import { signal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Viewpoint } from "../../wasm/etcdscope.js";
import { engine } from "../loading/load.ts";
import type { PageEngine } from "../workers/engine.ts";
import { ignoreStop } from "../workers/engine-client.ts";
import { viewpoint } from "./view.ts";

type Question = "overview" | "view" | "window" | "hover" | "picture" | "export";
type Rest<M extends Question> = Parameters<PageEngine[M]> extends [Viewpoint, ...infer Others] ? Others : never;

/** How many parts of the page are waiting for the engine. */
export const unanswered = signal(0);

/**
 * The engine's latest answer for the current viewpoint. The last one stays until the next arrives, and while the
 * engine is busy only the newest question is kept, so a fast gesture never builds a queue.
 */
export function useAnswer<M extends Question>(
  method: M,
  rest: Rest<M> | undefined,
): ReturnType<PageEngine[M]> | undefined {
  const [answer, setAnswer] = useState<ReturnType<PageEngine[M]>>();
  const state = useRef<{ next?: string; isAsking: boolean }>({ isAsking: false }).current;
  const client = engine.value;
  const question = rest && JSON.stringify([viewpoint.value, ...rest]);

  useLayoutEffect(() => {
    state.next = question;
    if (!question) setAnswer(undefined);
    if (!client || !question || state.isAsking) return;
    const askUntilCurrent = async (): Promise<void> => {
      state.isAsking = true;
      unanswered.value++;
      while (state.next) {
        const parameters: Parameters<PageEngine[M]> = JSON.parse(state.next);
        state.next = undefined;
        setAnswer(await client.call(method, ...parameters).catch(ignoreStop));
      }
      state.isAsking = false;
      unanswered.value--;
    };
    askUntilCurrent();
  }, [client, method, question, state]);

  useEffect(
    () => () => {
      state.next = undefined;
    },
    [state],
  );

  return rest && answer;
}
