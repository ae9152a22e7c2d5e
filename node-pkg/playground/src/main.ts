// Loads the module and the work, and then fills in the page.

import { loadEngines } from "./engines.ts";
import { openWork } from "./keeping.ts";
import { ignoreStrayClicks } from "./views/clicks.ts";
import { clearOnChange, notices } from "./views/notice.ts";
import { restoreTheme, toolbar } from "./views/toolbar.ts";
import { visitView } from "./views/visit.ts";
import { workbench } from "./workbench.ts";

const [masthead, main, loading] = ["masthead", "main", "loading"].map(
  (id) => document.getElementById(id) as HTMLElement,
);

restoreTheme();
ignoreStrayClicks();
main.after(notices);
try {
  // The fonts are loaded now, so that nothing is requested later.
  const fonts = Promise.allSettled([...document.fonts].map((font) => font.load()));
  const [engines, store] = await Promise.all([loadEngines(), openWork(), fonts]);
  clearOnChange(store);
  const { left, right } = workbench(store, engines);
  masthead.append(toolbar(store));
  masthead.after(visitView(store, main));
  main.append(right);
  loading.replaceWith(...left);
} catch (error) {
  loading.textContent = `The playground could not start. ${String(error)}`;
}
