import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { SettingsFile } from '../../src-main/wire/settings-file.ts';
import { registryParts } from '../registry/parts.ts';
import { temporaryFolder } from '../support/folder.ts';
import { AGENTS, settingsWith, startPlane } from './plane.ts';

async function open(content: string | Buffer | undefined, required = true) {
  const file = join(await temporaryFolder(), 'cp.toml');
  if (content !== undefined) await writeFile(file, content);
  return SettingsFile.open({ ...(await registryParts()), file, env: {}, required });
}

describe('opening', () => {
  test('a missing file is empty, unless it was asked for', async () => {
    await using settings = await open(undefined, false);
    expect(settings.current.identities).toEqual([]);
    await expect(open(undefined)).rejects.toThrow(/Cannot read .*cp\.toml/);
  });

  test('a BOM and CRLF change nothing', async () => {
    const text = settingsWith('lease_expiry_secs = 77');
    await using settings = await open(`\ufeff${text.replaceAll('\n', '\r\n')}`);
    expect(settings.current.leaseExpirySecs).toBe(77);
    expect(settings.current.identities[0]).toEqual(AGENTS.boss);
    expect(settings.warnings).toEqual([]);
  });

  test('another encoding or a huge file is refused with the cause', async () => {
    await expect(open(Buffer.from('\ufeffa = 1', 'utf16le'))).rejects.toThrow('utf-8');
    await expect(open('#'.repeat(2 ** 20 + 1))).rejects.toThrow('1048576 bytes');
  });

  test('a fault that an editor does not show is named', async () => {
    await expect(open('a = 1\rb = 2\r')).rejects.toThrow('ends in CR alone');
    await expect(open('a = 1\r\nb =\u00a02\r\n')).rejects.toThrow(/line 2.*no-break space/);
  });

  test('a key pasted in the wrong place is masked in the warning', async () => {
    await using settings = await open(settingsWith(`${AGENTS.w1.key} = true`));
    expect(settings.warnings).toEqual([expect.stringContaining('[secret] is unknown')]);
  });
});

describe('editing', () => {
  test('applies keys and limits at once, and closes only the removed identity', async () => {
    const plane = await startPlane();
    const [boss, removed] = [await plane.join('boss'), await plane.join('w1')];
    const unregistered = await plane.connect('w1');
    await writeFile(plane.home.settingsFile, settingsWith('max_prompt_bytes = 1', [AGENTS.boss]));
    for (const { closed } of [removed, unregistered]) {
      expect(await closed).toEqual({ code: 1008, reason: 'key revoked' });
    }
    await expect(plane.connect('w1')).rejects.toThrow('401');
    expect((await boss.delegate('w1')).error?.message).toContain('max_prompt_bytes');
  });

  test('a broken edit warns and changes nothing, until it is undone', async () => {
    const plane = await startPlane();
    const warnings = async () => (await plane.operator.status.get()).warnings;
    await writeFile(plane.home.settingsFile, 'listen = ');
    await expect.poll(warnings).toEqual([expect.stringMatching(/line 1.*last good settings/)]);
    await plane.join('w1');
    await writeFile(plane.home.settingsFile, settingsWith(''));
    await expect.poll(warnings).toEqual([]);
    await writeFile(plane.home.settingsFile, settingsWith('listen = "127.0.0.1:1"'));
    await expect.poll(warnings).toEqual([expect.stringContaining('at the next start')]);
  });
});
