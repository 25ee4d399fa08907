const PLACEHOLDER = /\{\{([^{}]*)\}\}/g;

/** The names between `{{` and `}}`. */
export function placeholdersIn(template: string): string[] {
  return [...template.matchAll(PLACEHOLDER)].map(([, name = '']) => name.trim());
}

/** One pass, so that text which is put in is never expanded again. */
export function fill(template: string, valueOf: (name: string) => string): string {
  return template.replace(PLACEHOLDER, (_, name: string) => valueOf(name.trim()));
}
