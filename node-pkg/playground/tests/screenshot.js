// Retakes the picture in the README: `npm run screenshot`.

import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { open } from "./support.js";

test("docs/playground.png", async () => {
  const profile = { deviceScaleFactor: 2, colorScheme: "light" };
  const { page } = await open({ viewport: { width: 1320, height: 812 }, profile });
  await page.screenshot({ path: fileURLToPath(new URL("../../../docs/playground.png", import.meta.url)) });
});
