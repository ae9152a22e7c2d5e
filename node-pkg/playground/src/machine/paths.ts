// Paths as a person types them, which is as they would in a shell in the project.

import { HOME, isWithin } from "./model.ts";

export const expandHome = (path: string): string => path.replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, HOME);

export const withTilde = (path: string): string => (isWithin(path, HOME) ? `~${path.slice(HOME.length)}` : path);

export function absolute(typed: string, from: string): string {
  const path = expandHome(typed);
  const names: string[] = [];
  for (const name of (path.startsWith("/") ? path : `${from}/${path}`).split("/")) {
    if (name === "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return `/${names.join("/")}`;
}
