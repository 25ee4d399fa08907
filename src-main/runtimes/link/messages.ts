import { z } from 'zod';
import { jsonIn } from '../../base/json.ts';
import { labelsOf } from '../../base/labels.ts';
import { APPROVALS, CALL_KINDS } from '../../gate/call.ts';
import { ENDINGS } from '../../plane/delegation.ts';
import { leaseSecs } from './schema.ts';

// All that crosses a link. Whatever arrives is parsed with these before anything else sees it.

export const MAX_OFFERS = 256;
export const MAX_DESCRIPTION_BYTES = 1024;
const MAX_WORD_CHARS = 256;
const MAX_SKILLS = 128;
const MAX_CHAIN = 256;

const ROOT = 'flotilla.v1';

/** The sender's name comes last, so that a server's permissions can hold each machine to its own. */
export const subjects = {
  presence: (from: string): string => `${ROOT}.presence.${from}`,
  /** To the machine that serves the work. */
  serve: (to: string, from: string): string => `${ROOT}.serve.${to}.${from}`,
  /** To the machine that gave it. */
  reply: (to: string, from: string): string => `${ROOT}.reply.${to}.${from}`,
};

/** Gives nothing for text that is not JSON, or not of the schema. */
export function read<Data>(schema: z.ZodType<Data>, json: string): Data | undefined {
  return schema.safeParse(jsonIn(json)).data;
}

const word = z.string().max(MAX_WORD_CHARS);
const count = z.int().min(0);
/** With no `@`, so that it can never name an agent on a third machine. */
const bareName = word.regex(/^[^@/\p{C}]+$/u);
const agentType = z.enum(['primary', 'worker']);

export const offerSchema = z.object({
  namespace: bareName,
  name: bareName,
  type: agentType,
  farKind: z.enum(['dial-in', 'local', 'remote']),
  labels: labelsOf(z.string()),
  skills: z.array(word).max(MAX_SKILLS).optional(),
  capacity: count,
  gate: z.enum(['every-call', 'asked-calls', 'none']),
  description: z.string().max(MAX_DESCRIPTION_BYTES).optional(),
  metadataOnly: z.boolean(),
});
export type AgentOffer = z.output<typeof offerSchema>;

/** `instance` is new each time that a link starts, and sorts by that time. */
export const presenceSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('roll-call') }),
  z.object({
    type: z.literal('here'),
    instance: word,
    leaseSecs,
    offers: z.array(offerSchema).max(MAX_OFFERS),
  }),
  /** From a machine that found its name taken. */
  z.object({ type: z.literal('clash') }),
  z.object({ type: z.literal('gone'), instance: word }),
]);
export type Presence = z.output<typeof presenceSchema>;
export type Here = Extract<Presence, { type: 'here' }>;

const work = z.object({
  type: z.literal('work'),
  namespace: bareName,
  name: bareName,
  prompt: z.string(),
  /** Who gives it, and who is above them, from the root down. */
  from: word,
  fromType: agentType.optional(),
  above: z.array(word).max(MAX_CHAIN),
  /** The depth before this delegation is counted. */
  depth: count,
  /** A deadline, told so that the two clocks need not agree. */
  msLeft: z.number().optional(),
  /** The most rights that the work may have. */
  approval: z.enum(APPROVALS),
  metadataOnly: z.boolean(),
  /** An agent waits for the work, and takes messages from it. */
  listens: z.boolean(),
});
export type WorkOrder = z.output<typeof work>;

/** From the machine that gave the work. */
export const orderSchema = z.discriminatedUnion('type', [
  work,
  z.object({
    type: z.literal('verdict'),
    ask: count,
    verdict: z.discriminatedUnion('decision', [
      z.object({ decision: z.enum(['allow', 'cancelled']) }),
      z.object({ decision: z.literal('deny'), note: z.string() }),
    ]),
  }),
  z.object({
    type: z.literal('answer'),
    id: word,
    decision: z.enum(['allow', 'deny']),
    note: z.string().optional(),
  }),
  /** Asks for an `activity`. */
  z.object({ type: z.literal('look'), look: count }),
  z.object({ type: z.literal('cancel'), reason: z.string() }),
]);
export type Order = z.output<typeof orderSchema>;

const call = z.object({
  id: z.string(),
  kind: z.enum(CALL_KINDS),
  title: z.string(),
  command: z.string().optional(),
  paths: z.array(z.string()).readonly(),
  diffs: z
    .array(z.object({ path: z.string(), before: z.string().optional(), after: z.string() }))
    .readonly(),
  tool: z.string().optional(),
  input: z.string().optional(),
});
const amount = z.number().min(0).optional();

/** From the machine that serves it. */
export const newsSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), role: z.enum(['message', 'thought']), text: z.string() }),
  z.object({
    type: z.literal('call'),
    call,
    status: z.enum(['pending', 'running', 'completed', 'failed', 'denied', 'cancelled']),
    output: z.string().optional(),
  }),
  z.object({
    type: z.literal('plan'),
    steps: z
      .array(
        z.object({ text: z.string(), status: z.enum(['pending', 'in_progress', 'completed']) }),
      )
      .readonly(),
  }),
  z.object({ type: z.literal('usage'), usage: z.object({ tokens: amount, costUsd: amount }) }),
  z.object({ type: z.literal('notice'), text: z.string() }),
  z.object({ type: z.literal('tell'), text: z.string() }),
  z.object({ type: z.literal('ask'), ask: count, call, wantsApproval: z.boolean() }),
  /** The call neither waits for a verdict nor runs, whatever verdict it was given. */
  z.object({ type: z.literal('withdraw'), callId: z.string() }),
  z.object({
    type: z.literal('question'),
    id: word,
    kind: z.enum(['limit', 'delegation']),
    title: z.string(),
    detail: z.string(),
    choices: z.object({ allow: word, deny: word }),
  }),
  z.object({ type: z.literal('answered'), id: word }),
  z.object({ type: z.literal('activity'), look: count, acting: z.array(z.string()) }),
  /** The last `activity` found nothing acting, and that no longer holds. */
  z.object({ type: z.literal('stirred') }),
  /** The last word, sent when nothing of the work is left. */
  z.object({
    type: z.literal('outcome'),
    status: z.enum(ENDINGS),
    result: z.string().optional(),
    error: z.string().optional(),
  }),
]);
export type VisitNews = z.output<typeof newsSchema>;
