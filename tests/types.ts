// Compiles only while the declarations that are shipped describe the code, and serve a caller.

import * as declared from "../node-pkg/types/index.mjs";
import * as actual from "../node-pkg/index.js";

export const conforming: typeof declared = actual;

const guard = declared.createGuard({ root: "/app", workspace: { isSecret: (path) => path.endsWith(".key") } });
export const decision: "allow" | "ask" | "deny" = guard.check("ls", { shell: "sh" }).decision;
export const deletes: string[] = guard.analyze("rm x").commands[0].deletes;

// @ts-expect-error: there is no such shell.
guard.check("ls", { shell: "fish" });
