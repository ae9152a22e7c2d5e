// The examples, each with its verdict on the current machine.

import { type Example, GALLERY } from "../content/examples.ts";
import { decisionTag } from "./controls.ts";
import { fill, h, oneLine } from "./dom.ts";
import type { Page } from "./page.ts";

export function galleryView(page: Page): { element: HTMLElement; refresh(): void } {
  const element = h("div", { class: "gallery" });

  function item({ title, command, shell = "bash" }: Example): HTMLElement {
    const button = h(
      "button",
      { class: "entry", click: () => page.tryCommand(command, shell) },
      h("strong", {}, title),
      decisionTag(page.engine.check(command, shell).decision),
      h("code", { class: "detail" }, oneLine(command)),
    );
    return h("li", {}, button);
  }

  const section = ([title, examples]: [string, Example[]]): HTMLElement =>
    h("section", {}, h("h2", {}, title), h("ul", {}, examples.map(item)));
  return { element, refresh: () => fill(element, Object.entries(GALLERY).map(section)) };
}
