// Where in the policy files a verdict comes from.

import type { Mistake, PolicyScope, Shell, Verdict } from "bashguard-wasm/browser";

import type { Engine } from "../engine.ts";
import { type Policies, POLICY_PATHS, type Scope, SCOPES } from "../machine/model.ts";
import { lineOf } from "./outline.ts";

export interface Place {
  scope: Scope;
  line: number;
  column?: number;
}

/** The page has a file for every scope but `explicit`. */
export const asScope = (source: PolicyScope | null): Scope | undefined => SCOPES.find((scope) => scope === source);

export function firstMistake(engine: Engine): (Place & Mistake) | undefined {
  const [mistake] = engine.policy().mistakes;
  const scope = SCOPES.find((scope) => POLICY_PATHS[scope] === mistake?.file);
  return scope && { ...mistake, scope };
}

/** For a verdict that a policy gave. Ids can repeat between files, and a rule can be named like a mode. */
export function decidingPlace(
  engine: Engine,
  policies: Policies,
  { command, shell, verdict }: { command: string; shell: Shell; verdict: Verdict },
): (Place & { isMode: boolean }) | undefined {
  const scope = asScope(engine.policyMatch(command, shell).source);
  if (!scope || !verdict.rule) return undefined;
  const rule = engine.policy().rules.find(({ id, source }) => id === verdict.rule && source === scope);
  const isMode = !rule || (verdict.rule in engine.policy().mode && rule.reason !== verdict.reason);
  return { scope, isMode, line: isMode ? lineOf(policies[scope], "mode", verdict.rule) : rule.line };
}
