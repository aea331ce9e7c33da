// Drags, the same for a mouse, a pen and a finger.

export interface DragListeners {
  start?(event: PointerEvent): void;
  /** With how far it is from where it began, and from where it last was, in CSS pixels. */
  move?(total: { x: number; y: number }, change: { x: number; y: number }): void;
  /** It is not `completed` if the browser took the pointer away. */
  end?(completed: boolean): void;
}

/** Follows one pointer at a time from a press on an element, leaving other fingers to other elements. */
export function onDrag(target: HTMLElement, listeners: DragListeners): void {
  let drag: { first: PointerEvent; last: PointerEvent } | undefined;
  target.addEventListener("pointerdown", (event) => {
    if (drag || event.button !== 0) return;
    drag = { first: event, last: event };
    // A locked pointer cannot be captured, and need not be.
    if (!document.pointerLockElement) target.setPointerCapture(event.pointerId);
    listeners.start?.(event);
  });
  addEventListener("pointermove", (event) => {
    if (drag?.first.pointerId !== event.pointerId) return;
    const since = ({ clientX, clientY }: PointerEvent) => ({ x: event.clientX - clientX, y: event.clientY - clientY });
    listeners.move?.(since(drag.first), since(drag.last));
    drag.last = event;
  });
  for (const type of ["pointerup", "pointercancel"] as const) {
    addEventListener(type, (event) => {
      if (drag?.first.pointerId !== event.pointerId) return;
      drag = undefined;
      listeners.end?.(type === "pointerup");
    });
  }
  target.addEventListener("contextmenu", (event) => event.preventDefault());
}
