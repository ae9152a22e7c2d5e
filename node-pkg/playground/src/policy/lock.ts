// The org's lock, and the rule that it kept from deciding.

import type { Ignored, Shell, Verdict } from "bashguard-wasm/browser";

import type { Engine } from "../engine.ts";

/** Every line stays where it was. */
export const withoutLock = (org: string): string => org.replace(/(\bimmutable["']?\s*=\s*)true\b/g, "$1false");

export interface Dropped {
  /** The part that would have decided, or else all that the lock drops. */
  parts: Ignored[];
  otherwise: Verdict;
}

export function droppedByLock(
  { engine, unlocked }: { engine: Engine; unlocked: Engine },
  command: string,
  shell: Shell,
  verdict: Verdict,
): Dropped | undefined {
  const { flags, ignored } = engine.policy();
  if (!flags.immutable) return undefined;
  const otherwise = unlocked.check(command, shell);
  if (otherwise.decision === verdict.decision) return undefined;
  const anyway = unlocked.policy().ignored;
  const all = ignored.filter(({ path, what }) => !anyway.some((other) => other.path === path && other.what === what));
  const named = all.filter(({ what }) => what === `rule.${otherwise.rule}` || what === `builtin.${verdict.rule}`);
  const lists = all.filter(({ what }) => !/^(rule|builtin)\./.test(what));
  const parts = [named, lists, all].find((parts) => parts.length > 0);
  return parts && { parts, otherwise };
}
