// What a command would do to each path.

import type { Analysis, Explanation } from "bashguard-wasm/browser";

/** From the mildest to the gravest. */
export const MARKS = ["copied", "read", "written", "deleted"] as const;
export type Mark = (typeof MARKS)[number];
export type Marks = Map<string, Set<Mark>>;

export function marksOf(analysis: Analysis | undefined, { copies, verdict }: Explanation): Marks {
  const marks: Marks = new Map();
  const add = (mark: Mark, paths: string[]): void => {
    for (const path of paths) marks.set(path, (marks.get(path) ?? new Set<Mark>()).add(mark));
  };
  for (const { reads, writes, deletes } of analysis?.commands ?? []) {
    add("read", reads);
    add("written", writes);
    add("deleted", deletes);
  }
  const deleted = analysis?.commands.flatMap(({ deletes }) => deletes) ?? [];
  const goesWithItsFolder = (path: string): boolean => deleted.some((folder) => path.startsWith(`${folder}/`));
  // These include what git would destroy, which no command names.
  for (const { path, threat } of copies?.files ?? []) {
    if (threat !== "possible" && !goesWithItsFolder(path)) add(threat === "deleted" ? "deleted" : "written", [path]);
    if (verdict.decision !== "deny") add("copied", [path]);
  }
  return marks;
}
