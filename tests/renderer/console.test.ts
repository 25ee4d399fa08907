import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { jsonSchemaOf } from '../../src-main/registry/editor-schema.ts';
import { checkEntry } from '../../src-main/registry/entry-file.ts';
import { formFault, textFault } from '../../src-renderer/console/form/fault.ts';
import { controlFor, foldableIn, type Schema } from '../../src-renderer/console/form/schema.ts';
import { rebased, spelled } from '../../src-renderer/console/values.ts';

const entry = z.strictObject({
  env: z.record(z.string(), z.string()).default({}),
  steps: z.array(z.object({ id: z.string(), needs: z.array(z.string()).optional() })).default([]),
  mode: z.enum(['ask', 'allow']).default('ask'),
  tries: z.int().default(3),
  either: z.union([z.string(), z.array(z.string())]).optional(),
  rare: z.string().optional().meta({ advanced: true }),
});
const schema = jsonSchemaOf(entry) as Schema;
const field = (key: string) => schema.properties![key]!;

function faultOf(data: object) {
  try {
    checkEntry(data, entry);
  } catch (error) {
    return formFault((error as Error).message, schema);
  }
}

describe("the registry's refusal", () => {
  it.each([
    [{ tries: 'many' }, 'tries', /^Invalid input/],
    [{ steps: [{ id: 'a' }, {}] }, 'steps.1.id', /^is required$/],
    [{ steps: [{ id: 'a', needs: [1] }] }, 'steps.0.needs', /^steps\[0\]\.needs\[0\]: /],
    [{ env: { 'A B': 1 } }, 'env', /^env\["A B"\]: /],
    [{ treis: 1 }, undefined, /^unknown key "treis"/],
  ])('of %j goes to the field %s', (data, path, message) => {
    expect(faultOf(data)?.field).toBe(path);
    expect(faultOf(data)?.message).toMatch(message);
  });

  it('gives its line only where it starts with one', () => {
    expect(textFault('a.yaml, line 12: url: is required').line).toBe(12);
    expect(textFault('line 2: url: is required').line).toBe(2);
    expect(textFault('url: see, line 4: there').line).toBeUndefined();
  });
});

describe('a form', () => {
  it('falls back to YAML for a union, and for a value of the wrong shape', () => {
    expect(controlFor(field('either'))).toBe('yaml');
    expect(controlFor(field('steps'), [])).toBe('list');
    expect(controlFor(field('steps'), 'one')).toBe('yaml');
  });

  it('folds what works untouched, and what an item of a list does not require', () => {
    expect(foldableIn(schema, '')).toEqual(['tries', 'rare']);
    expect(foldableIn(field('steps').items!, 'steps.0')).toEqual(['needs']);
  });
});

it("puts a draft's changes, and only those, on top of a newer file", () => {
  const base = { gone: 1, both: 1, theirs: 1, env: { A: '1' } };
  const mine = { both: 2, theirs: 1, env: { A: '1', B: '2' } };
  const theirs = { gone: 1, both: 3, theirs: 3, env: { C: '3' } };
  expect(rebased(base, mine, theirs)).toEqual({ both: 2, theirs: 3, env: { C: '3', B: '2' } });
});

it('shows where each argument of a command ends', () => {
  expect(spelled(['sh', '-c', 'rm a b', '', '"'])).toBe('sh -c "rm a b" "" "\\""');
});
