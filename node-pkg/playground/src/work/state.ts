// What the history keeps: a person's own work, and beside it the work that they are only visiting.

import * as v from "valibot";

import { Work } from "./work.ts";

const Visit = v.object({
  /** The link that it came from. It is empty for the setting of a rule's example. */
  fragment: v.string(),
  work: Work,
});

export const State = v.object({ ...Work.entries, visit: v.nullable(Visit), visiting: v.boolean() });

export type Visit = v.InferOutput<typeof Visit>;
export type State = v.InferOutput<typeof State>;

export function ownWork({ command, shell, machine, policies, list, listShell }: State): Work {
  return { command, shell, machine, policies, list, listShell };
}
