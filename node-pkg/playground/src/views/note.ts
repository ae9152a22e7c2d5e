// What there is to see, while the editor holds one of the gallery's examples.

import { GALLERY } from "../content/examples.ts";
import { fill, h, prose } from "./dom.ts";
import { icon } from "./icons.ts";
import type { Page } from "./page.ts";

export function noteView({ store }: Page): HTMLElement {
  const element = h("p", { class: "note" });
  const examples = Object.values(GALLERY).flat();
  store.watch(["command"], ({ command }) => {
    const example = examples.find((example) => example.command === command);
    element.hidden = !example;
    fill(element, icon("bulb"), h("span", {}, prose(example?.note ?? "")));
  });
  return element;
}
