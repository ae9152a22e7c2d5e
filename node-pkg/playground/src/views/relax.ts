// Relaxes a built-in rule, by writing to `[builtin]` in the user's policy.

import type { PolicyReport } from "bashguard-wasm/browser";

import { isAt, outline } from "../policy/outline.ts";
import { choice, linkButton } from "./controls.ts";
import { fill, h, prose } from "./dom.ts";
import type { Page } from "./page.ts";
import { changeSetting } from "./setting.ts";

const LEVELS = ["deny", "ask", "off"] as const;

export function relaxControl(
  page: Page,
  id: string,
): { element: HTMLElement; remark: HTMLElement; show(report: PolicyReport): void } {
  const remark = h("p", { class: "remark" });
  const levels = choice(`What ${id} does`, LEVELS, (level) => {
    const value = level === "deny" ? undefined : `"${level}"`;
    const setting = { scope: "user", table: "builtin", key: id, value } as const;
    if (!changeSetting(page, `setting ${id} to ${level}`, setting)) show(page.engine.policy());
  });

  function show({ builtin, ignored }: PolicyReport): void {
    const text = page.store.work.policies.user;
    const own = text.includes(id) ? outline(text).find((it) => isAt(it, "builtin", id)) : undefined;
    const written = own && LEVELS.find((level) => text.slice(own.value, own.to).includes(level));
    const why = ignored.find(({ source, what }) => source === "user" && what === `builtin.${id}`)?.why;
    levels.show(written ?? builtin[id] ?? "deny");
    fill(
      remark,
      own && ["Set in the ", linkButton("user policy", () => page.showPolicy({ scope: "user", line: own.line })), "."],
      why && prose(` It has no effect: ${why}.`),
      !own && builtin[id] && "A policy file sets this.",
    );
    remark.hidden = !remark.hasChildNodes();
  }

  return { element: levels.element, remark, show };
}
