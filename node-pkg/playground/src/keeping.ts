// Opens links, and saves the work after each change.

import { notify } from "./views/notice.ts";
import { fromFragment } from "./work/link.ts";
import { remember, savedWork } from "./work/storage.ts";
import type { Store } from "./work/store.ts";

export async function keepWork(store: Store): Promise<void> {
  let opening = false;
  let warned = false;

  async function openLink(): Promise<void> {
    if (!location.hash) return;
    const shared = await fromFragment(location.hash).catch(() => undefined);
    if (!shared) return void notify("This link is broken: it may have been cut short. Your own work is unchanged.");
    const own = savedWork();
    // Looking at a link saves nothing, so that it cannot cost anyone their work.
    opening = true;
    store.set(shared);
    opening = false;
    if (own && JSON.stringify(own) !== JSON.stringify(shared)) {
      notify("You are looking at a shared link. Editing it replaces your saved work.", {
        label: "Back to my work",
        run: () => store.set(own),
      });
    }
  }

  store.onChange(() => {
    if (opening) return;
    // The link no longer describes the page, and would win over the saved work at the next reload.
    if (location.hash) history.replaceState(null, "", location.pathname + location.search);
    if (remember("work", JSON.stringify(store.work)) || warned) return;
    warned = true;
    notify("The browser would not save this work, so a reload will lose it.");
  });
  addEventListener("hashchange", () => void openLink());
  await openLink();
}
