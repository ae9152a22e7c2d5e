// What survives a reload. A browser may refuse storage, and the page then works without it.

import { parseWork, type Work } from "./work.ts";

type Key = "work" | "theme";

export function recall(key: Key): string | undefined {
  try {
    return localStorage.getItem(`bashguard.${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

/** Says whether it was kept. */
export function remember(key: Key, value: string): boolean {
  try {
    localStorage.setItem(`bashguard.${key}`, value);
    return true;
  } catch {
    return false;
  }
}

export function savedWork(): Work | undefined {
  try {
    return parseWork(recall("work") ?? "");
  } catch {
    return undefined;
  }
}
