/** A sentence to add to a refusal, or nothing. */
export async function suggestion(typed: string, names: readonly string[]): Promise<string> {
  const { nearest } = await import('../base/nearest.ts');
  const lengthens = (name: string): boolean =>
    name.endsWith(`:${typed}`) || name.startsWith(`${typed}@`);
  const meant = names.find(lengthens) ?? nearest(typed, names);
  return meant === undefined ? '' : ` Did you mean ${meant}?`;
}
