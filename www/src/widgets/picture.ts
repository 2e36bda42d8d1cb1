import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Chart, Frame } from "../../wasm/etcdscope.js";
import { useAnswer } from "../state/answer.ts";
import { viewOptions } from "../state/view.ts";
import type { Size } from "./size.ts";

/** Keeps a chart drawn on a canvas. Without a size it asks nothing, and the canvas stays as it is. */
export function usePicture(
  canvas: RefObject<HTMLCanvasElement | null>,
  chart: Chart,
  size: Size | undefined,
): { frame?: Frame; failure?: string; isSettled: boolean } {
  const surface = size && {
    width: size.width,
    height: size.height,
    pixel_ratio: size.pixelRatio,
    theme: viewOptions.value.theme,
    stands_alone: false,
  };
  const { value: picture, failure, isCurrent } = useAnswer("picture", surface && [chart, surface]);
  useLayoutEffect(() => {
    if (!picture || !canvas.current) return;
    const { bitmap } = picture;
    Object.assign(canvas.current, { width: bitmap.width, height: bitmap.height });
    canvas.current.getContext("2d")?.drawImage(bitmap, 0, 0);
    bitmap.close();
  }, [picture, canvas]);
  return { frame: picture?.frame, failure, isSettled: isCurrent || picture !== undefined };
}
