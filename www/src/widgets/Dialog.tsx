import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { dialog } from "../state/view.ts";

export function Dialog({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => element.current?.showModal(), []);
  return (
    <dialog
      ref={element}
      aria-label={title}
      onClose={() => {
        dialog.value = undefined;
      }}
    >
      <button type="button" class="close" aria-label="Close" onClick={() => element.current?.close()}>
        ×
      </button>
      <h2>{title}</h2>
      {children}
    </dialog>
  );
}
