// Where the tables and settings of a TOML text stand. It takes text that is half typed, and leaves the meaning, and
// every mistake, to the module.

export interface Statement {
  kind: "header" | "setting";
  /** The names of its table, and then those of its key. */
  path: string[];
  table: string[];
  /** From 1. */
  line: number;
  from: number;
  /** Just after the equals sign, where there is one. */
  value?: number;
  /** Before any comment. */
  to: number;
  /** At the end of its last line. */
  end: number;
}

const TOKEN = /"""(?:\\[^]|[^\\])*?(?:"{3,5}|$)|'''[^]*?(?:'{3,5}|$)|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?|#.*|\n|[\w-]+|\S/g;

export function outline(text: string): Statement[] {
  const statements: Statement[] = [];
  let open: Statement | undefined;
  let table: string[] = [];
  let [line, depth] = [1, 0];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === "\n") {
      if (open && depth <= 0) [open.end, open] = [index, undefined];
    } else if (!token.startsWith("#")) {
      if (!open) {
        const kind = token === "[" ? "header" : "setting";
        if (kind === "header") table = [];
        const path = kind === "header" ? table : [...table];
        open = { kind, path, table, line, from: index, to: index, end: text.length };
        statements.push(open);
        depth = 0;
      }
      open.to = index + token.length;
      if (open.value !== undefined)
        depth += Number(token === "[" || token === "{") - Number(token === "]" || token === "}");
      else if (token === "=") open.value = open.to;
      else if (/^[\w"'-]/.test(token)) open.path.push(token.replace(/^["']|["']$/g, ""));
    }
    line += token.split("\n").length - 1;
  }
  return statements;
}

export const isAt = (statement: Statement, ...path: string[]): boolean =>
  statement.path.length === path.length && path.every((name, index) => statement.path[index] === name);

/** The line that sets a key, or the inline table that may. */
export function lineOf(text: string, table: string, key: string): number {
  const statements = outline(text);
  return (statements.find((it) => isAt(it, table, key)) ?? statements.find((it) => isAt(it, table)))?.line ?? 1;
}
