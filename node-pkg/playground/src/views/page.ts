// What the views share.

import type { Analysis, Shell } from "bashguard-wasm/browser";

import type { Engine } from "../engine.ts";
import type { Scope } from "../machine/model.ts";
import type { Explanation } from "../reports.ts";
import type { Store } from "../work/store.ts";

export interface Page {
  store: Store;
  /** Both are on the current machine. */
  engine: Engine;
  withoutPolicy: Engine;
  /** Puts a command in the editor. */
  tryCommand(command: string, shell?: Shell): void;
  showBuiltInRule(id: string): void;
  showPolicy(scope: Scope, line: number, column?: number): void;
}

export interface Judged {
  command: string;
  explanation: Explanation;
  analysis: Analysis | undefined;
}
