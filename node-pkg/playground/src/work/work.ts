// All that a person has made on the page. Links and the browser's storage hold it, so its shape may only gain
// optional parts.

import * as v from "valibot";

import { Machine } from "../machine/model.ts";

export const SHELLS = ["bash", "sh", "zsh", "powershell", "cmd"] as const;
/** The shells that the page offers. */
export type Shell = (typeof SHELLS)[number];

/** An editor has one kind of line end, and places in its text must be places in ours. */
const Text = v.pipe(
  v.string(),
  v.transform((text) => text.replace(/\r\n?/g, "\n")),
);

export const Work = v.object({
  command: Text,
  shell: v.picklist(SHELLS),
  machine: Machine,
  policies: v.object({ org: Text, user: Text, project: Text }),
  list: Text,
  listShell: v.picklist(SHELLS),
});

export type Work = v.InferOutput<typeof Work>;

/** It throws on anything but well-formed work. Where the list has no shell of its own, it takes the command's. */
export function parseWork(json: string): Work {
  const written = JSON.parse(json);
  return v.parse(Work, { listShell: written.shell, ...written });
}
