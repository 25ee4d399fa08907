export type Fields = Readonly<Record<string, unknown>>;
type Scalar = string | number | boolean;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isScalar(value: unknown): value is Scalar {
  return ['string', 'number', 'boolean'].includes(typeof value);
}

export function same(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** A field without a value is left out, so that its default applies. */
export function withField(fields: Fields, key: string, value: unknown): Fields {
  const pairs = Object.entries({ ...fields, [key]: value });
  return Object.fromEntries(pairs.filter(([, kept]) => kept !== undefined));
}

/** `theirs`, with each change that led from `base` to `mine`. Where both changed, mine wins. */
export function rebased(base: Fields, mine: Fields, theirs: Fields): Fields {
  let merged = theirs;
  for (const key of Object.keys({ ...base, ...mine })) {
    const [before = {}, own, other] = [base[key], mine[key], theirs[key]];
    if (same(base[key], own)) continue;
    const nested = isFields(before) && isFields(own) && isFields(other);
    merged = withField(merged, key, nested ? rebased(before, own, other) : own);
  }
  return merged;
}

/** A value as text, with quotes wherever the ends of a list's item would be in doubt. */
export function spelled(value: unknown): string {
  if (isScalar(value)) return String(value);
  if (isFields(value)) {
    const lines = Object.entries(value).map(([key, item]) => `${key}: ${spelled(item)}`);
    return lines.join('\n');
  }
  if (!Array.isArray(value)) return '';
  const isPlain = (item: unknown): boolean => isScalar(item) && /^[^\s"']+$/.test(String(item));
  return value.map((item) => (isPlain(item) ? String(item) : JSON.stringify(item))).join(' ');
}
