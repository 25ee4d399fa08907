import { isAdvanced, type Schema } from '../form/schema.ts';
import { spelled, type Fields } from '../values.ts';

/** An entry's description, or else its first telling field, such as its command or URL. */
export function summaryOf({ properties = {} }: Schema, written: Fields): string {
  const [telling = ''] =
    Object.entries(properties).find(
      ([key, field]) => key !== 'name' && key in written && !isAdvanced(field),
    ) ?? [];
  return spelled(written.description ?? written[telling]).replaceAll('\n', ' · ');
}
