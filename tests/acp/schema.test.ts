import { expect, test } from 'vitest';
import { z } from 'zod';
import { agentSchema } from '../../src-main/runtimes/agent-schema.ts';

test('an entry asks before every call unless it says otherwise', () => {
  expect(agentSchema.parse({ name: 'a', preset: 'claude' })).toMatchObject({
    enabled: true,
    namespace: 'local',
    approval: 'ask',
    maxSessions: 3,
  });
});

test('letter case and unquoted values are read as meant', () => {
  const entry = { name: 'a', preset: 'Claude', approval: 'READ-ONLY', labels: { v: 2, gpu: true } };
  expect(agentSchema.parse(entry)).toMatchObject({
    preset: 'claude',
    approval: 'read-only',
    labels: { v: '2', gpu: 'true' },
  });
});

test.each([
  [{}, 'needs a "preset" (claude, codex'],
  [{ command: 'agent --acp' }, 'expected a list'],
  [{ command: [] }, 'must start with a program'],
  [{ preset: 'claude', aproval: 'full' }, 'aproval'],
  [{ preset: 'claude', name: '../a' }, 'use letters'],
])('%j is refused', (fields, message) => {
  const { error } = agentSchema.safeParse({ name: 'a', ...fields });
  expect(z.prettifyError(error!)).toContain(message);
});
