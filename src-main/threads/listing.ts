const MAX_NAMED = 20;

/** The lines of a refusal that name files, cut short when there are many. */
export function listing(items: readonly string[]): string {
  const more = items.length > MAX_NAMED ? [`and ${items.length - MAX_NAMED} more`] : [];
  return [...items.slice(0, MAX_NAMED), ...more].map((item) => `\n- ${item}`).join('');
}
