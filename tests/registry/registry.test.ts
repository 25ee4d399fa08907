import * as fs from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import type { Upsert } from '../../src-main/registry/registrar.ts';
import { Registry } from '../../src-main/registry/registry.ts';
import { registryParts } from './parts.ts';

const schema = z.strictObject({
  name: z.string(),
  enabled: z.boolean().default(true),
  colour: z.string(),
  size: z.number().default(1),
  tags: z.array(z.string()).optional(),
  engine: z.strictObject({ power: z.number() }).optional(),
});

async function open(files: Record<string, string | Buffer> = {}) {
  const parts = await registryParts();
  const folder = join(parts.home.workspace, 'boats');
  fs.mkdirSync(folder, { recursive: true });
  const write = (file: string, text: string | Buffer) => {
    fs.writeFileSync(join(folder, file), text);
  };
  for (const [file, text] of Object.entries(files)) write(file, text);
  const registry = await Registry.open({ unit: 'boats', schema, runs: [] }, parts);
  onTestFinished(() => registry[Symbol.asyncDispose]());
  return {
    ...parts,
    registry,
    folder,
    write,
    read: (file: string) => fs.readFileSync(join(folder, file), 'utf8'),
    upsert: (name: string, entry: object, expect: Upsert['expect'], revision?: string) =>
      parts.bus.command('command.boats.upsert', { name, entry, expect, revision }),
    remove: (name: string) => parts.bus.command('command.boats.remove', { name }),
  };
}

describe('files', () => {
  test('are read as people save them, and other files are left alone', async () => {
    const { registry } = await open({
      'a.yaml': '\uFEFFcolour: red\r\n\r\n',
      'b.YML': '---\rname: other\rcolour: red',
      'off.yaml': 'colour: red\nenabled: false',
      '.#a.yaml': 'lock',
      'a.yaml~': 'backup',
    });
    expect(registry.rows().map((row) => row.name)).toEqual(['a', 'other', 'off']);
    expect(registry.entries()).toEqual(
      ['a', 'other'].map((name) => ({ name, enabled: true, colour: 'red', size: 1 })),
    );
  });

  const bomb = `a: &a [x]\nb: &b [${'*a,'.repeat(50)}]\nc: [${'*b,'.repeat(50)}]`;
  test.each([
    ['size: 2\ncolor: hunter2', 'a.yaml, line 2: unknown key "color"; did you mean "colour"?'],
    ['colour: x\nengine:\n  powr: 1', 'line 3: unknown key "engine.powr"; did you mean "power"?'],
    ['colour: x\n\nsize: hunter2', 'line 3: size: Invalid input: expected number'],
    ['colour: x\ntags:\n - a\n - [hunter2]', 'line 4: tags[1]'],
    ['colour:', 'colour: has no value'],
    ['size: 2', 'colour: is required'],
    ['colour: x\ncolour: hunter2', 'line 2: not valid YAML: this key is given twice'],
    ['colour: "hunter2', 'closing quote'],
    ['colour: |hunter2', 'not valid YAML'],
    ['colour: *hunter2', 'alias'],
    ['colour: &a [*a]', 'circular'],
    ['engine:\n\tpower: 1', 'line 2: not valid YAML: indent with spaces'],
    ['colour: x\n---\ncolour: y', 'line 2: not valid YAML: a file holds one entry'],
    ['', 'expected lines of "key: value"'],
    ['size: 2\ncolour:\u00a0hunter2', 'line 2: a no-break space'],
    ['colour: x\nengine:\n\u00a0\u00a0power: 1', 'line 3: a no-break space'],
    ['colour: x\ntags: [a,\u00a0b]', 'line 2: a no-break space'],
    [Buffer.from('size: 2\ncolour: é', 'latin1'), 'line 2: the file is not UTF-8'],
    ['```yaml\ncolour: x\n```', 'remove the ``` lines'],
    ['colour: @hunter2', 'needs quotes'],
    [bomb, 'limit of 100'],
    [`colour: ${'['.repeat(4000)}`, 'not valid YAML'],
    ['#'.repeat(300_000), 'limit of 256 KiB'],
    [Buffer.from('\uFEFFcolour: x', 'utf16le'), 'not UTF-8'],
  ])('fault %# is named without its value', async (text, cause) => {
    const { registry } = await open({ 'a.yaml': text, 'b.yaml': 'colour: red' });
    expect(registry.row('a')?.error).toContain(cause);
    expect(registry.row('a')?.error).not.toContain('hunter2');
    expect(registry.entries()).toMatchObject([{ name: 'b' }]);
  });

  test('a broken file keeps its last good version, the same object, until it is mended', async () => {
    const { registry, write, folder } = await open({ 'a.yaml': 'colour: red' });
    const [good] = registry.entries();
    write('a.yaml', 'colour: [');
    await expect.poll(() => registry.row('a')?.error).toContain('line 1');
    expect(registry.entries()[0]).toBe(good);
    write('a.yaml', '# mended\ncolour: red');
    await expect.poll(() => registry.row('a')?.error).toBeUndefined();
    expect(registry.entries()[0]).toBe(good);
    fs.rmSync(folder, { recursive: true });
    await expect.poll(() => registry.rows()).toEqual([]);
  });

  test('one edit among 500 changes one entry, and is announced', async () => {
    const files = Array.from({ length: 500 }, (_, n) => [`n${n}.yaml`, 'colour: red'] as const);
    const { registry, write, bus } = await open(Object.fromEntries(files));
    const before = new Set(registry.entries());
    const announced = new Promise((resolve) => bus.on('registry.changed', resolve));
    write('n7.yaml', 'colour: tan');
    expect(await announced).toEqual({ unit: 'boats' });
    expect(registry.entries().filter((entry) => !before.has(entry))).toMatchObject([
      { name: 'n7', colour: 'tan' },
    ]);
  });

  test('two files with one name are both at fault, and the one in force stays', async () => {
    const { registry, write, remove, folder } = await open({ 'b.yaml': 'colour: red' });
    write('a.yaml', 'name: b\ncolour: tan');
    await expect
      .poll(() => registry.rows().map((row) => row.error))
      .toEqual([expect.stringContaining('b.yaml has'), expect.stringContaining('a.yaml has')]);
    expect(registry.entries()).toMatchObject([{ colour: 'red' }]);
    await expect(remove('b')).rejects.toMatchObject({ kind: 'conflict' });
    fs.rmSync(join(folder, 'b.yaml'));
    await expect.poll(() => registry.entries()).toMatchObject([{ colour: 'tan' }]);
  });
});

describe('the registrar', () => {
  test('writes only what was given, and answers once it is live', async () => {
    const { registry, upsert, remove, read, folder } = await open();
    await upsert('a', { colour: 'red', tags: undefined }, 'absent');
    expect(read('a.yaml')).toBe(
      '# yaml-language-server: $schema=../.schemas/boats.json\ncolour: red\n',
    );
    expect(registry.row('a')).toMatchObject({ entry: { size: 1 }, written: { colour: 'red' } });
    await remove('a');
    expect([registry.rows(), fs.readdirSync(folder)]).toEqual([[], []]);
  });

  test('keeps comments, styles, line endings and the name in a file', async () => {
    const lines = ['# Mine', 'name: a', 'colour: red # why', 'size: 2', 'tags: [x, y]', ''];
    const { upsert, read } = await open({ 'Other.yml': lines.join('\r\n') });
    await upsert('a', { colour: 'tan', tags: ['x', 'z'] }, 'present');
    expect(read('Other.yml')).toBe('# Mine\r\nname: a\r\ncolour: tan # why\r\ntags: [x, z]\r\n');
  });

  test('keeps the comment that heads a file when the first key goes', async () => {
    const { upsert, read } = await open({ 'a.yaml': '# Mine\nname: a\ncolour: red\n' });
    await upsert('a', { colour: 'tan' }, 'present');
    expect(read('a.yaml')).toBe('# Mine\ncolour: tan\n');
  });

  test('changes an anchored value without changing its aliases', async () => {
    const { upsert, registry } = await open({ 'a.yaml': 'colour: &c red\ntags: [*c]' });
    await upsert('a', { colour: 'tan', tags: ['red'] }, 'present');
    expect(registry.entries()).toMatchObject([{ colour: 'tan', tags: ['red'] }]);
  });

  test('any text comes back as it was given', async () => {
    const { upsert, registry } = await open({ 'a.yaml': 'colour: red # note\ntags: [x]' });
    const awkward = fc.constantFrom('', 'null', '007', 'a: b', '*x', '#', 'a\nb\n', ' a\r\n');
    const text = fc.oneof(awkward, fc.string({ unit: 'binary' }), fc.string());
    const roundTrip = fc.property(text, fc.array(text), async (colour, tags) => {
      await upsert('a', { colour, tags }, 'present');
      expect(registry.row('a')?.written).toEqual({ colour, tags });
    });
    await fc.assert(roundTrip, { seed: 1, numRuns: 100 });
  });

  test('refuses, and changes nothing', async () => {
    const { upsert, remove, mask, folder, read } = await open({ 'a.yaml': 'colour: red' });
    mask.add('hunter2!');
    const good = { colour: 'tan' };
    const refusals = [
      [() => upsert('A', good, 'absent'), 'conflict', 'a.yaml'],
      [() => upsert('b', good, 'present'), 'not-found', '"b"'],
      [() => remove('../a'), 'not-found', 'no entry'],
      [() => upsert('../b', good, 'absent'), 'invalid', 'name:'],
      [() => upsert('NUL', good, 'absent'), 'invalid', 'name:'],
      [() => upsert('a', { ...good, name: 'b' }, 'present'), 'invalid', 'name:'],
      [() => upsert('a', { colour: 3 }, 'present'), 'invalid', 'colour:'],
      [() => upsert('a', { ...good, tags: ['x hunter2!'] }, 'present'), 'invalid', 'tags: holds a'],
      [() => upsert('a', { colour: 'x'.repeat(300_000) }, 'present'), 'invalid', '256 KiB'],
    ] as const;
    for (const [attempt, kind, cause] of refusals) {
      await expect(attempt()).rejects.toMatchObject({ kind });
      await expect(attempt()).rejects.toThrow(cause);
    }
    expect([fs.readdirSync(folder), read('a.yaml')]).toEqual([['a.yaml'], 'colour: red']);
  });

  test('never overwrites an edit that it has not yet been told of', async () => {
    const { upsert, write, registry } = await open({ 'a.yaml': 'colour: red' });
    const revision = registry.row('a')?.revision;
    write('a.yaml', 'colour: tan');
    await expect(upsert('a', { colour: 'x' }, 'present', revision)).rejects.toThrow('has changed');
  });

  test('lets one of two creations of a name through', async () => {
    const { upsert } = await open();
    const race = await Promise.allSettled(
      ['x', 'y'].map((c) => upsert('a', { colour: c }, 'absent')),
    );
    expect(race.map(({ status }) => status)).toEqual(['fulfilled', 'rejected']);
  });
});
