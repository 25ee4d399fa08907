import { z } from 'zod';
import { credential, entryFields, name, text, trustFields } from '../../base/fields.ts';
import { httpUrl } from '../../base/http-url.ts';
import { labelsOf } from '../../base/labels.ts';
import { LOCAL_NAMESPACE } from '../../plane/identity.ts';

const MAX_TASKS = 256;
const MIN_SECS = 0.1;
const MAX_REFRESH_SECS = 24 * 60 * 60;
/** Node's fetch gives up by itself after this long. */
const MAX_TIMEOUT_SECS = 300;

/** One file in `workspace/a2a-endpoints/`. */
export const endpointSchema = z
  .strictObject({
    ...entryFields,
    url: httpUrl.describe("The agent's base address, or that of its card if it ends in .json."),
    auth: z
      .strictObject({
        bearer: credential.optional().describe('A bearer token, as ${secret:NAME}.'),
        apiKey: credential.optional().describe('An API key, as ${secret:NAME}.'),
        header: z
          .string()
          .regex(/^[\w-]+$/, 'use letters, digits and "-"')
          .optional()
          .describe('The header that carries the API key. The default is X-API-Key.'),
      })
      .refine(({ bearer, apiKey }) => !(bearer && apiKey), 'give bearer or apiKey, not both')
      .refine(({ apiKey, header }) => apiKey ?? !header, 'header goes with apiKey')
      .optional()
      .describe('Sent only to the origin of url. It needs the secrets grant.'),
    ...trustFields,
    namespace: name.default(LOCAL_NAMESPACE).describe('The namespace whose roster it joins.'),
    description: z.string().optional().describe("What it is for. The default is its card's."),
    labels: labelsOf(text)
      .default({})
      .describe("Labels to target it by, besides its card's skills."),
    maxTasks: z.int().min(1).max(MAX_TASKS).default(8).describe('How many tasks it gets at once.'),
    refreshSecs: z
      .number()
      .min(MIN_SECS)
      .max(MAX_REFRESH_SECS)
      .default(15)
      .describe('How often its card is read, to follow its skills and see that it is up.'),
    timeoutSecs: z
      .number()
      .min(MIN_SECS)
      .max(MAX_TIMEOUT_SECS)
      .default(15)
      .describe('How long it may be silent or out of reach. A task may take longer.'),
  })
  .describe('A remote agent that speaks A2A 1.0 or 0.3.');

export type EndpointEntry = z.output<typeof endpointSchema>;
