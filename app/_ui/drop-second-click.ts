import type { MouseEvent } from "react";

/**
 * For `onClickCapture`. The second click of a double click would act again, or land on whatever the first has just put
 * under the pointer: a dialog's confirmation, or the next item's button.
 */
export function dropSecondClick(event: MouseEvent): void {
  if (event.detail < 2) return;
  event.preventDefault();
  event.stopPropagation();
}
