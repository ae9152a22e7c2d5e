// The third answer: what a hook would copy before the command ran, and whether it would skip the agent's prompt.

import type { ExplainedCopies, Explanation } from "bashguard-wasm/browser";

import { HOME } from "../machine/model.ts";
import { type Child, h, prose } from "./dom.ts";

const MAX_NAMES = 12;

export function copiesRemark({ copies, verdict }: Explanation): Child {
  if (!copies) return undefined;
  const isPrecaution = copies.refs.length === 0 && copies.files.every(({ threat }) => threat === "possible");
  if (verdict.decision === "deny") {
    return isPrecaution ? undefined : h("p", { class: "remark copies" }, h("strong", {}, "At stake "), names(copies));
  }
  const lead = isPrecaution ? "Copied as a precaution " : "Copied first ";
  const undo = prose(". `bashguard undo` would bring that back.");
  return h("p", { class: "remark copies" }, h("strong", {}, lead), names(copies), undo);
}

export function approvalRemark({ verdict: { approval, decision } }: Explanation): Child {
  if (!approval || decision !== "allow") return undefined;
  const lead = approval.approved ? "Approved with no prompt " : "Not approved ";
  return h("p", { class: "remark approval" }, h("strong", {}, lead), prose(approval.reason));
}

function names({ files, refs }: ExplainedCopies): Child[] {
  const all = [...files.map(({ path }) => path.replace(`${HOME}/app/`, "").replace(HOME, "~")), ...refs];
  const shown = all.slice(0, MAX_NAMES).flatMap((name, index) => [index > 0 && ", ", h("code", {}, name)]);
  return [...shown, all.length > MAX_NAMES && ` and ${all.length - MAX_NAMES} more`];
}
