// What there is to see while the editor holds an example, for as long as that is true.

import type { BuiltInRule } from "bashguard-wasm/browser";

import { GALLERY } from "../content/examples.ts";
import { RULES_SETTING, SAMPLE } from "../content/sample.ts";
import { isWithin, type Machine } from "../machine/model.ts";
import { same } from "../same.ts";
import { linkButton } from "./controls.ts";
import { type Child, fill, h, prose } from "./dom.ts";
import { icon } from "./icons.ts";
import type { Judged, Page } from "./page.ts";
import { bearsOut } from "./rules.ts";

export interface NoteView {
  element: HTMLElement;
  show(judged: Judged): void;
  /** Names the built-in rule whose commands are being tried. */
  follow(rule: BuiltInRule | undefined): void;
}

export function noteView({ store, sample }: Page): NoteView {
  const element = h("p", { class: "note" });
  const examples = Object.values(GALLERY).flat();
  let followed: BuiltInRule | undefined;

  function galleryNote({ command, shell, explanation }: Judged): Child[] | undefined {
    const example = examples.find((example) => example.command === command && (example.shell ?? "bash") === shell);
    if (!example) return undefined;
    const subject = ({ files }: Machine): unknown =>
      files
        .filter(({ path }) => example.about?.some((about) => isWithin(path, about)))
        .map(({ path, content, symlink, git }) => [path, content, symlink, git]);
    const holds = same(subject(store.work.machine), subject(SAMPLE.machine));
    return holds && same(explanation, sample.explain(command, shell)) ? prose(example.note) : undefined;
  }

  function ruleNote({ command, shell, explanation: { verdict } }: Judged): Child[] | undefined {
    const rule = followed;
    if (!rule || shell !== "bash" || ![rule.example, rule.near_miss].includes(command)) return undefined;
    if (bearsOut(rule, command, verdict)) return undefined;
    const visit = (): void => store.startVisit({ fragment: "", work: { ...RULES_SETTING, command } });
    const does = command === rule.example ? "stops" : "passes";
    return [
      ...prose(`\`${rule.id}\` ${does} this on the sample machine, but your policy or machine changes the verdict. `),
      linkButton("See it without them", visit),
    ];
  }

  return {
    element,
    follow: (rule) => void (followed = rule),
    show(judged) {
      const note = ruleNote(judged) ?? galleryNote(judged);
      fill(element, note && [icon("bulb"), h("span", {}, note)]);
      element.hidden = !note;
    },
  };
}
