import { z } from 'zod';
import { labelsOf } from '../base/labels.ts';
import type { Target } from './delegation.ts';

interface Written<Text> {
  name?: Text;
  labels?: Record<string, Text>;
}

/** A target whose name and labels `text` reads: a YAML file is read more leniently than JSON. */
export function targetSchemaOf<Text>(
  text: z.ZodType<string, Text>,
): z.ZodType<Target, Written<Text>> {
  return z
    .strictObject({
      name: text
        .optional()
        .meta({ roster: 'names' })
        .describe('An agent, as name or namespace/name.'),
      labels: labelsOf(text)
        .optional()
        .meta({ roster: 'labels' })
        .describe('Any agent that has all of these.'),
    })
    .refine(
      ({ name, labels }) => (name === undefined) !== (labels === undefined),
      'needs exactly one of name and labels',
    );
}
