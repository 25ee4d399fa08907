import { z } from 'zod';
import { Refusal } from '../../base/refusal.ts';
import { excerpt } from '../../base/truncate.ts';

// The SDK checks what an agent asks, but not what it answers. These are the parts that we rely on.

const choice = z.object({ value: z.string() });
const option = z.discriminatedUnion('type', [
  z.object({ type: z.literal('boolean'), id: z.string(), currentValue: z.boolean() }),
  z.object({
    type: z.literal('select'),
    id: z.string(),
    currentValue: z.string(),
    options: z.array(z.union([z.object({ options: z.array(choice) }), choice])),
  }),
]);
export type ConfigOption = z.output<typeof option>;

/** ACP has a client pass over the options of a type that it does not know. */
const configOptions = z
  .array(z.unknown())
  .nullish()
  .transform((all) => (all ?? []).flatMap((each) => option.safeParse(each).data ?? []));
const restored = z.object({ configOptions }).nullable();

const ANSWERS = {
  initialize: z.object({ protocolVersion: z.number() }),
  'session/new': z.object({ sessionId: z.string(), configOptions }),
  'session/load': restored,
  'session/resume': restored,
  'session/set_config_option': z.object({ configOptions }),
  'session/prompt': z.object({
    stopReason: z.enum(['end_turn', 'max_tokens', 'max_turn_requests', 'refusal', 'cancelled']),
  }),
};
type Answers = typeof ANSWERS;

export function readAnswer<Method extends keyof Answers>(
  method: Method,
  answer: unknown,
): z.output<Answers[Method]> {
  const { data, error } = ANSWERS[method].safeParse(answer);
  if (!error) return data as z.output<Answers[Method]>;
  const faults = error.issues.map(({ path, message }) => [...path, message].join(': '));
  throw new Refusal(
    'invalid',
    `The agent's answer to ${method} does not follow ACP (${excerpt(faults.join('; '))}).`,
  );
}
