// Builds elements. Strings only ever become text nodes or attribute values, so what is typed or shared stays text.

export type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | boolean | undefined | ((event: Event) => void)>;

/** A function is a listener, named by its event: `h("button", { click: save }, "Save")`. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: (Child | Child[])[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (typeof value === "string") element.setAttribute(name, value);
    else if (value) element.setAttribute(name, "");
  }
  fill(element, ...children);
  return element;
}

/** Where that replaces the control with the focus, the focus goes to what now stands in its place. */
export function fill(element: HTMLElement, ...children: (Child | Child[])[]): void {
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  const place = focused ? controlsIn(element).findIndex((control) => control === focused) : -1;
  element.replaceChildren();
  for (const child of children.flat()) if (child) element.append(child);
  if (place < 0) return;
  const controls = controlsIn(element);
  const heir = controls[place] ?? controls.at(-1) ?? element.closest<HTMLElement>("[tabindex]");
  heir?.focus({ preventScroll: true });
}

const controlsIn = (element: HTMLElement): HTMLElement[] =>
  [...element.querySelectorAll<HTMLElement>("button, input, summary")].filter((control) => control.checkVisibility());

/** A sentence whose code stands in backticks. */
export function prose(text: string): Child[] {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/** A script as a caption, without its opening comment. */
export const oneLine = (command: string): string =>
  command
    .replace(/^#.*\n/, "")
    .trim()
    .replaceAll("\n", "; ");

export const count = (number: number, noun: string): string =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** The first rows of a list that could be long enough to slow the page, and how many more there are. */
export function firstRows<Item>(items: Item[], limit: number, row: (item: Item) => Child): Child[] {
  const more = items.length - limit;
  return [
    ...items.slice(0, limit).map(row),
    more > 0 && h("li", { class: "quiet more" }, `and ${more.toLocaleString("en")} more`),
  ];
}
