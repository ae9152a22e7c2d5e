// Offers a policy's tables, keys and values as they are typed.

import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  snippetCompletion,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";

import { outline, type Statement } from "../policy/outline.ts";
import { headerOf, isTable, keysOf, type Shape, shapeAt, valuesOf } from "../policy/schema.ts";

export function policyCompletion(schema: Shape): Extension {
  return autocompletion({
    override: [(context) => complete(schema, context)],
    icons: false,
    activateOnCompletion: ({ type }) => type === "choice",
  });
}

function complete(schema: Shape, context: CompletionContext): CompletionResult | null {
  const { pos, state, explicit } = context;
  const statements = outline(state.doc.toString());
  const here = statements.find(({ from, end }) => from <= pos && pos <= end);
  if (here?.value !== undefined && pos >= here.value) return values(shapeAt(schema, here.path), context);

  const line = state.doc.lineAt(pos);
  const typed = /^\s*(\[{0,2}[\w-]*)$/.exec(line.text.slice(0, pos - line.from))?.[1];
  const isLineFree = line.text.slice(pos - line.from).trim() === "";
  if (typed === undefined || !isLineFree || (typed === "" && !explicit)) return null;
  const options = [...(typed.startsWith("[") ? [] : keys(schema, statements, line.from)), ...tables(schema)];
  return { from: pos - typed.length, options };
}

function tables(schema: Shape): Completion[] {
  return keysOf(schema)
    .filter(([, shape]) => isTable(shape))
    .map(([name, shape]) => {
      const label = headerOf(name, shape);
      const required = (shape.items?.required ?? []).map((key) => `${key} = "\${}"`);
      const header = shape.properties || shape.items ? label : `[${name}.\${name}]`;
      const template = [header, ...(required.length > 0 ? required : ["${}"])].join("\n");
      return snippetCompletion(template, { label, detail: plain(shape), boost: -1 });
    });
}

/** Those that the table at that place does not have yet. */
function keys(schema: Shape, statements: Statement[], at: number): Completion[] {
  const table = statements.findLast(({ from }) => from < at)?.table;
  // The statements of one table share the very same array.
  const siblings = statements.filter((it) => (table ? it.table === table : it.table.length === 0));
  const taken = siblings.filter(({ value }) => value !== undefined).map(({ path }) => path.at(-1));
  return keysOf(shapeAt(schema, table ?? []))
    .filter(([name, shape]) => !isTable(shape) && !taken.includes(name))
    .map(([label, shape]) =>
      valuesOf(shape).length > 0
        ? { label, detail: plain(shape), apply: `${label} = `, type: "choice" }
        : snippetCompletion(`${label} = "\${}"`, { label, detail: plain(shape) }),
    );
}

function values(shape: Shape | undefined, { pos, state }: CompletionContext): CompletionResult | null {
  const line = state.doc.lineAt(pos);
  const typed = /(?:^|[=[,])\s*("?[\w-]*)$/.exec(line.text.slice(0, pos - line.from))?.[1];
  const labels = shape ? valuesOf(shape) : [];
  // A value that is whole needs no menu, which would take the Enter that follows it.
  if (typed === undefined || labels.includes(typed)) return null;
  const rest = /^"?[\w-]*"?/.exec(line.text.slice(pos - line.from))?.[0] ?? "";
  const options = labels.filter((label) => label.replace('"', "").startsWith(typed.replace('"', "")));
  return {
    from: pos - typed.length,
    to: pos + rest.length,
    options: options.map((label) => ({ label })),
    filter: false,
  };
}

const plain = ({ description = "" }: Shape): string => description.replaceAll("`", "");
