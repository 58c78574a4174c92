const DOUBLE_TAP_MS = 500;
const DOUBLE_TAP_PIXELS = 32;

/**
 * A button's first click often puts something else under the pointer: a confirmation, or the row behind a dialog. So
 * the second half of a double click or tap on a button is dropped, wherever it lands. Returns its own clean-up.
 */
export function ignoreDoubleClicks(): () => void {
  let isTouch = false;
  let first: MouseEvent | undefined;
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };

  // Safari counts no taps in `detail`.
  const repeats = (click: MouseEvent, { timeStamp, clientX, clientY }: MouseEvent): boolean =>
    isTouch
      ? click.timeStamp - timeStamp < DOUBLE_TAP_MS &&
        Math.hypot(click.clientX - clientX, click.clientY - clientY) < DOUBLE_TAP_PIXELS
      : click.detail > 1;

  function onClick(click: MouseEvent): void {
    if (first && repeats(click, first)) {
      click.preventDefault();
      click.stopImmediatePropagation();
    } else first = click.target instanceof Element && click.target.closest("button.control") ? click : undefined;
  }

  addEventListener("pointerdown", ({ pointerType }) => (isTouch = pointerType !== "mouse"), options);
  addEventListener("click", onClick, options);
  return () => listening.abort();
}
