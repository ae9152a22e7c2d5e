// All that a person has made on the page. Links and the browser's storage hold it, so its shape must stay readable.

import * as v from "valibot";

import { Machine } from "../machine/model.ts";

export const SHELLS = ["bash", "sh", "powershell", "cmd"] as const;

/** An editor has one kind of line end, and places in its text must be places in ours. */
const Text = v.pipe(
  v.string(),
  v.transform((text) => text.replace(/\r\n?/g, "\n")),
);

const Work = v.object({
  command: Text,
  shell: v.picklist(SHELLS),
  machine: Machine,
  policies: v.object({ org: Text, user: Text, project: Text }),
  list: Text,
});

export type Work = v.InferOutput<typeof Work>;

/** It throws on anything but well-formed work. */
export const parseWork = (json: string): Work => v.parse(Work, JSON.parse(json));
