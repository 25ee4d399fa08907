import { z } from 'zod';
import { ENDINGS } from '../plane/delegation.ts';
import { SESSION_STATES } from '../sessions/view.ts';

const [text, optionalText] = [z.string(), z.string().optional()];
const listOf = (item: z.ZodType): z.ZodType => z.looseObject({ items: z.array(item) });

const session = z.looseObject({ id: text, agent: text, state: z.enum(SESSION_STATES) });
const delegation = z.looseObject({
  id: text,
  from: text,
  to: text,
  status: z.enum(['queued', 'running', ...ENDINGS, 'interrupted']),
  prompt: text,
  result: optionalText,
  error: optionalText,
  session: optionalText,
});
const state = z.looseObject({
  roster: z.array(z.looseObject({ id: text })),
  registries: z.unknown(),
  health: z.unknown(),
  recent: z.array(delegation),
});

/** The fields that a script can rely on, by operation. They describe answers, and check none. */
const ANSWERS: readonly (readonly [RegExp, z.ZodType])[] = [
  [/^sessions\.(list|tree)$/, listOf(session)],
  [/^(sessions\.(start|get|cancel|prompt)|(sessions|delegations)\.(pause|resume|step))$/, session],
  [/^delegations\.list$/, listOf(delegation)],
  [/^(delegations\.(create|get|again|cancel)|rituals\.runWorkflow)$/, delegation],
  [/^inbox\.list$/, listOf(z.looseObject({ id: text, kind: text, title: text }))],
  [/^(agents|registry\.[\w-]+)\.list$/, listOf(z.looseObject({ name: text, error: optionalText }))],
  [/^controlPlaneState$/, state],
];

export function answerSchemaOf(operationId = ''): object | undefined {
  const [, schema] = ANSWERS.find(([operations]) => operations.test(operationId)) ?? [];
  return schema && z.toJSONSchema(schema);
}
