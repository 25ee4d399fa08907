import { isAdvanced, type Schema } from '../form/schema.ts';
import { spelled, type Fields } from '../values.ts';

/** An entry's description, or else its first telling field, such as its command or URL. */
export function summaryOf({ properties = {} }: Schema, written: Fields): string {
  const [telling = ''] =
    Object.entries(properties).find(
      ([key, field]) => key !== 'name' && key in written && !isAdvanced(field),
    ) ?? [];
  // A choice, such as a preset, means little without its field's name.
  const value = properties[telling]?.enum ? { [telling]: written[telling] } : written[telling];
  return spelled(written.description ?? value).replaceAll('\n', ' · ');
}
