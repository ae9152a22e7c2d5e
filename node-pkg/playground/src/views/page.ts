// What the views share.

import type { Analysis, BuiltInRule, Explanation } from "bashguard-wasm/browser";

import type { Engines } from "../engines.ts";
import type { Place } from "../policy/places.ts";
import type { Store } from "../work/store.ts";
import type { Shell } from "../work/work.ts";

export interface Page extends Engines {
  store: Store;
  /** Puts a command in the editor. `rule` is the built-in rule that it illustrates. */
  tryCommand(command: string, shell: Shell, rule?: BuiltInRule): void;
  showBuiltInRule(id: string): void;
  showPolicy(place: Place): void;
}

export interface Judged {
  command: string;
  shell: Shell;
  explanation: Explanation;
  analysis: Analysis | undefined;
}
