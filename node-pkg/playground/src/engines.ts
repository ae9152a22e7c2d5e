// The machines that the page asks about: the one that it shows, and three that it is compared with.

import { SAMPLE } from "./content/sample.ts";
import { Engine } from "./engine.ts";
import { install } from "./machine/install.ts";
import { withoutLock } from "./policy/lock.ts";
import type { Store } from "./work/store.ts";

export interface Engines {
  engine: Engine;
  withoutPolicy: Engine;
  /** As `engine`, but with the org's lock taken off. */
  unlocked: Engine;
  /** The machine and policies that the page starts with. */
  sample: Engine;
}

export async function loadEngines(): Promise<Engines> {
  const [engine, withoutPolicy, unlocked, sample] = await Promise.all(Array.from({ length: 4 }, Engine.load));
  sample.disk = install(SAMPLE.machine, SAMPLE.policies);
  return { engine, withoutPolicy, unlocked, sample };
}

export function followWork({ engine, withoutPolicy, unlocked }: Engines, store: Store): void {
  store.watch(["machine"], ({ machine }) => (withoutPolicy.disk = install(machine)));
  store.watch(["machine", "policies"], ({ machine, policies }) => {
    engine.disk = install(machine, policies);
    const org = withoutLock(policies.org);
    unlocked.disk = org === policies.org ? engine.disk : install(machine, { ...policies, org });
  });
}
