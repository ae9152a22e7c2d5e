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

export function fill(element: Element, ...children: (Child | Child[])[]): void {
  element.replaceChildren();
  for (const child of children.flat()) if (child) element.append(child);
}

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
