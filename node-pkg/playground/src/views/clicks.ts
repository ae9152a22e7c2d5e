// The first click of a double click may put another control under the pointer. The second was not meant for that one.

export function ignoreStrayClicks(): void {
  let first: Element | null = null;
  const guard = (event: MouseEvent): void => {
    const control = (event.target as Element).closest("button, label, summary, textarea, .cm-editor");
    if (event.detail === 1 && event.type === "mousedown") first = control;
    if (event.detail < 2 || control === first) return;
    event.preventDefault();
    event.stopPropagation();
  };
  for (const type of ["mousedown", "click"] as const) addEventListener(type, guard, { capture: true });
}
