// Changes one setting in a policy's text, and leaves the rest as it was written.

import { isAt, outline, type Statement } from "./outline.ts";

/** With no value, the setting is taken out. It gives nothing where the table is written inline. */
export function withSetting(written: string, table: string, key: string, value?: string): string | undefined {
  const text = written.trim() ? written : "version = 1\n";
  const statements = outline(text);
  const [setting, header] = [statements.find((it) => isAt(it, table, key)), statements.find((it) => isAt(it, table))];
  const others = statements.filter((it) => it.kind === "setting" && it.path[0] === table && it !== setting);
  const addAfter = ({ end }: Statement, line: string): string => `${text.slice(0, end)}\n${line}${text.slice(end)}`;

  if (header?.kind === "setting") return undefined;
  if (value === undefined) {
    if (!setting) return written;
    const rest = without(text, setting);
    return header && others.length === 0 ? `${without(rest, header).trimEnd()}\n` : rest;
  }
  if (setting) return `${text.slice(0, setting.value ?? setting.to)} ${value}${text.slice(setting.to)}`;
  if (header) return addAfter(others.at(-1) ?? header, `${key} = ${value}`);
  if (others.length > 0) return addAfter(others[0], `${table}.${key} = ${value}`);
  return `${text.trimEnd()}\n\n[${table}]\n${key} = ${value}\n`;
}

/** A comment beside the statement stays. */
function without(text: string, { from, to }: Statement): string {
  return text.slice(0, from) + text.slice(to).replace(/^[ \t]*\n?/, "");
}
