import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Thumbnail as Subject } from "../../wasm/etcdscope.js";
import { usePicture } from "./picture.ts";
import { useSize } from "./size.ts";

/** A plot in a table's cell. Of the hundreds in a table, only those in sight or near it are drawn. */
export function Thumbnail({ subject, label }: { subject: Subject; label: string }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [isNear, setNear] = useState(false);
  useLayoutEffect(() => {
    if (!canvas.current) return;
    // The observer would tell only after the first paint.
    setNear(canvas.current.getBoundingClientRect().top < innerHeight);
    const observer = new IntersectionObserver((seen) => setNear(seen.at(-1)?.isIntersecting ?? false), {
      rootMargin: "50%",
    });
    observer.observe(canvas.current);
    return () => observer.disconnect();
  }, []);
  const size = useSize(canvas);
  usePicture(canvas, { chart: "thumbnail", thumbnail: subject }, isNear ? size : undefined);
  return <canvas ref={canvas} class={`thumbnail ${subject.of}`} role="img" aria-label={label} title={label} />;
}
