// Ties the work to the browser: to its storage, its other tabs and its address bar.

import { SAMPLE } from "./content/sample.ts";
import { same } from "./same.ts";
import { notify } from "./views/notice.ts";
import { fromFragment } from "./work/link.ts";
import { savedTimeline, SavedWork, saveTimeline } from "./work/saved.ts";
import { Store } from "./work/store.ts";

export async function openWork(): Promise<Store> {
  const store = new Store(new SavedWork(notify), savedTimeline(), SAMPLE);
  for (const event of ["storage", "pageshow"]) addEventListener(event, () => store.catchUp());
  addEventListener("pagehide", () => saveTimeline(store.timeline));
  // A phone may drop a tab that is out of sight, and give no other warning.
  addEventListener("visibilitychange", () => (document.hidden ? saveTimeline(store.timeline) : store.catchUp()));

  addEventListener("hashchange", () => void followAddress(store));
  await followAddress(store);
  store.onChange(() => {
    const { visit, visiting } = store.state;
    const fragment = visiting && visit ? visit.fragment : "";
    if (location.hash !== fragment) history.replaceState(null, "", location.pathname + location.search + fragment);
  });
  return store;
}

async function followAddress(store: Store): Promise<void> {
  const fragment = location.hash;
  const visited = store.state.visit?.fragment;
  if (visited && (!fragment || fragment === visited)) return store.showVisit(fragment === visited);
  if (!fragment) return;
  const work = await fromFragment(fragment).catch(() => undefined);
  if (!work) notify("This link is broken: it may have been cut short. Your own work is unchanged.");
  else if (!same(work, store.work)) store.startVisit({ fragment, work });
}
