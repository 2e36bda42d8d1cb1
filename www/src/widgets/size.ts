import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

export interface Size {
  width: number;
  height: number;
  pixelRatio: number;
}

/** An element's size in whole CSS pixels, once it has one. */
export function useSize(ref: RefObject<HTMLElement | null>): Size | undefined {
  const [size, setSize] = useState<Size>();
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const measure = (): void =>
      setSize({ width: element.clientWidth, height: element.clientHeight, pixelRatio: devicePixelRatio });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    // Moving to a denser screen changes the ratio and not the size.
    addEventListener("resize", measure);
    measure();
    return () => {
      observer.disconnect();
      removeEventListener("resize", measure);
    };
  }, [ref]);
  return size?.width ? size : undefined;
}
