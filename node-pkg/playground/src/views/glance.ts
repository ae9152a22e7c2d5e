// The verdict in one line, for a narrow screen where the panels lie below it.

import { fill, h, oneLine } from "./dom.ts";
import { icon } from "./icons.ts";
import type { Judged } from "./page.ts";
import { HEADLINES } from "./verdict.ts";

const MAX_CHARACTERS = 200;
/** How much of the screen's top the masthead and the glance cover. */
const COVERED_PX = 96;

export function glanceView(card: HTMLElement): { element: HTMLElement; show(judged: Judged): void } {
  const button = h("button", { click: () => card.scrollIntoView() });
  const element = h("div", { hidden: true }, button);
  const follow: IntersectionObserverCallback = (changes) => {
    for (const { boundingClientRect, isIntersecting } of changes)
      element.hidden = isIntersecting || boundingClientRect.top > 0;
  };
  const observer = new IntersectionObserver(follow, { rootMargin: `-${COVERED_PX}px 0px 0px` });
  observer.observe(card);
  return {
    element,
    show({
      command,
      explanation: {
        verdict: { decision },
      },
    }) {
      button.hidden = command.trim() === "";
      button.className = `glance ${decision}`;
      const caption = oneLine(command).slice(0, MAX_CHARACTERS);
      fill(
        button,
        h("span", { class: "seal" }, icon(decision)),
        h("strong", {}, HEADLINES[decision]),
        h("code", {}, caption),
      );
    },
  };
}
