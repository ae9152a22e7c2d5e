// The keys of a policy file, from the schema that is generated from the module's own format.

import type { BuiltInRule } from "bashguard-wasm/browser";

import generated from "../../../../docs/policy.schema.json";

export interface Shape {
  description?: string;
  type?: string;
  enum?: string[];
  minimum?: number;
  maximum?: number;
  properties?: Record<string, Shape>;
  additionalProperties?: Shape | boolean;
  required?: string[];
  items?: Shape;
  anyOf?: Shape[];
}

export const SCHEMA: Shape = generated;

/** The schema, with the ids that only the module knows where a policy names built-in rules. */
export function withRuleIds(rules: BuiltInRule[]): Shape {
  const schema = structuredClone(SCHEMA);
  const [builtin, overrides] = [shapeAt(schema, ["builtin"]), shapeAt(schema, ["rule", "overrides"])];
  const setting = shapeAt(schema, ["builtin", "any"]);
  const softened = rules
    .filter(({ floor }) => !floor)
    .map(({ id, reason }) => [id, { ...setting, description: reason }]);
  if (builtin) builtin.properties = Object.fromEntries(softened);
  if (overrides) overrides.enum = rules.filter(({ floor }) => floor).map(({ id }) => id);
  return schema;
}

/** A list of tables has the keys of each table in it. */
export const keysOf = (shape: Shape | undefined): [string, Shape][] =>
  Object.entries((shape?.items ?? shape)?.properties ?? {});

export const isTable = (shape: Shape): boolean => (shape.items ?? shape).type === "object";

export const headerOf = (name: string, shape: Shape): string => (shape.items ? `[[${name}]]` : `[${name}]`);

export function shapeAt(schema: Shape, path: string[]): Shape | undefined {
  return path.reduce<Shape | undefined>((shape, name) => {
    const other = shape?.additionalProperties;
    return keysOf(shape).find(([key]) => key === name)?.[1] ?? (typeof other === "object" ? other : undefined);
  }, schema);
}

/** Its values as TOML writes them, where they can be listed. */
export function valuesOf(shape: Shape): string[] {
  if (shape.enum) return shape.enum.map((value) => `"${value}"`);
  if (shape.type === "boolean") return ["true", "false"];
  if (shape.minimum !== undefined && shape.minimum === shape.maximum) return [String(shape.minimum)];
  return [...new Set([...(shape.anyOf ?? []), ...(shape.items ? [shape.items] : [])].flatMap(valuesOf))];
}
