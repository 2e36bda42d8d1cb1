import type { JSX, TargetedPointerEvent, TargetedWheelEvent } from "preact";
import { useState } from "preact/hooks";
import type { Geometry } from "../../wasm/etcdscope.js";
import { ignoreStop } from "../engine/engine-client.ts";
import { act } from "../state/actions.ts";
import { useAnswer } from "../state/answer.ts";
import { changeFilter } from "../state/filter.ts";
import { engine } from "../state/load.ts";
import { markPlotted, viewOptions } from "../state/view.ts";
import { moveTime, selectTime } from "../state/zoom.ts";
import { ChartFigure } from "../widgets/ChartFigure.tsx";
import { Prose } from "../widgets/Prose.tsx";

/** In CSS pixels. A shorter drag is a click. */
const LEAST_DRAG = 5;
/** As in the engine's timeline. */
const LANE_HEIGHT = 20;
const MOST_LANES = 7;

interface Point {
  x: number;
  y: number;
}

function pointOf(event: TargetedPointerEvent<HTMLElement> | TargetedWheelEvent<HTMLElement>): Point {
  const { left, top } = event.currentTarget.getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

/** Takes the pointer's gestures. Keys do the same from anywhere: see state/keys.ts. */
function Gestures({ geometry }: { geometry: Geometry }): JSX.Element {
  const [pointer, setPointer] = useState<Point>();
  const [dragStart, setDragStart] = useState<number>();
  const { value: tip } = useAnswer(
    "hover",
    pointer && dragStart === undefined ? [{ ...pointer, geometry }] : undefined,
  );

  const fraction = (x: number): number => Math.min(Math.max((x - geometry.left) / geometry.width, 0), 1);
  const timeAt = (x: number): number => geometry.x_from + fraction(x) * (geometry.x_to - geometry.x_from);

  const release = async (point: Point): Promise<void> => {
    setDragStart(undefined);
    if (dragStart === undefined) return;
    if (Math.abs(point.x - dragStart) >= LEAST_DRAG) {
      selectTime(timeAt(Math.min(dragStart, point.x)), timeAt(Math.max(dragStart, point.x)));
      return;
    }
    const clicked = await engine.value?.call("hover", viewOptions.value, { ...point, geometry }).catch(ignoreStop);
    if (clicked?.action) act(clicked.action);
  };

  const wheel = (event: TargetedWheelEvent<HTMLElement>): void => {
    event.preventDefault();
    const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY))
      moveTime({ shift: ((event.deltaX || event.deltaY) * scale) / geometry.width });
    else moveTime({ factor: 2 ** ((event.deltaY * scale) / 250), pivot: fraction(pointOf(event).x) });
  };

  return (
    <div
      class={tip?.action ? "gestures clickable" : "gestures"}
      aria-hidden="true"
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        setDragStart(pointOf(event).x);
      }}
      onPointerMove={(event) => setPointer(pointOf(event))}
      onPointerUp={(event) => release(pointOf(event))}
      onPointerCancel={() => setDragStart(undefined)}
      onPointerLeave={() => setPointer(undefined)}
      onDblClick={() => changeFilter({ time: undefined })}
      onWheel={wheel}
    >
      {pointer && dragStart !== undefined && (
        <div
          class="brush"
          style={{ left: `${Math.min(dragStart, pointer.x)}px`, width: `${Math.abs(dragStart - pointer.x)}px` }}
        />
      )}
      {pointer && tip && (
        <div
          class={fraction(pointer.x) > 0.5 ? "tip leftwards" : "tip"}
          style={{ left: `${pointer.x}px`, top: `${pointer.y}px` }}
        >
          {tip.lines.map((line) => (
            <div key={line}>
              <Prose text={line} />
            </div>
          ))}
        </div>
      )}
    </div>
  );
}

export function Timeline({ members }: { members: number }): JSX.Element {
  const height = `calc(var(--plot-height) + ${Math.min(members, MOST_LANES) * LANE_HEIGHT}px)`;
  return (
    <ChartFigure
      chart={{ chart: "timeline" }}
      height={height}
      onSettled={markPlotted}
      overlay={({ geometry }) => <Gestures geometry={geometry} />}
    />
  );
}
