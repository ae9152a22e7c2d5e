// Lets a control change a policy file.

import type { Scope } from "../machine/model.ts";
import { lineOf } from "../policy/outline.ts";
import { firstMistake } from "../policy/places.ts";
import { withSetting } from "../policy/setting.ts";
import { notifyBriefly } from "./notice.ts";
import type { Page } from "./page.ts";

interface Setting {
  scope: Scope;
  table: string;
  key: string;
  /** As TOML. With none, the setting is taken out. */
  value: string | undefined;
}

/** Says whether the file changed. Where it cannot be changed safely, the reader is taken to the place. */
export function changeSetting(page: Page, label: string, { scope, table, key, value }: Setting): boolean {
  page.store.catchUp();
  const { policies } = page.store.work;
  const mistake = firstMistake(page.engine);
  const text = withSetting(policies[scope], table, key, value);
  if (!mistake && text !== undefined) return page.store.change(label, { policies: { ...policies, [scope]: text } });
  page.showPolicy(mistake ?? { scope, line: lineOf(policies[scope], table, key) });
  notifyBriefly(mistake ? "Fix this mistake first." : `This table is written inline, so set \`${key}\` here by hand.`);
  return false;
}
