// Loads the module and the work, and then fills in the page.

import { SAMPLE } from "./content/sample.ts";
import { Engine } from "./engine.ts";
import { keepWork } from "./keeping.ts";
import { notices } from "./views/notice.ts";
import { restoreTheme, toolbar } from "./views/toolbar.ts";
import { savedWork } from "./work/storage.ts";
import { Store } from "./work/store.ts";
import { workbench } from "./workbench.ts";

const [masthead, main, loading] = ["masthead", "main", "loading"].map(
  (id) => document.getElementById(id) as HTMLElement,
);

restoreTheme();
main.after(notices);
try {
  const store = new Store(savedWork() ?? SAMPLE);
  // The fonts are loaded now, so that nothing is requested later.
  const fonts = Promise.allSettled([...document.fonts].map((font) => font.load()));
  const [engine, withoutPolicy] = await Promise.all([Engine.load(), Engine.load(), keepWork(store), fonts]);
  const { left, right } = workbench(store, engine, withoutPolicy);
  masthead.append(toolbar(store));
  main.append(right);
  loading.replaceWith(...left);
} catch (error) {
  loading.textContent = `The playground could not start. ${String(error)}`;
}
