import { onTestFinished } from 'vitest';
import { homeAt } from '../../src-main/base/home.ts';
import { Questions } from '../../src-main/gate/questions.ts';
import { Consent } from '../../src-main/registry/consent.ts';
import { temporaryFolder } from '../support/folder.ts';
import { baseParts } from '../support/stores.ts';

/** What a registry or the settings file is given, in a home of its own. */
export async function registryParts() {
  const parts = { ...baseParts(), home: homeAt(await temporaryFolder()) };
  const consent = await Consent.open({
    ...parts,
    questions: new Questions(parts.bus, parts.clock),
  });
  onTestFinished(() => consent[Symbol.asyncDispose]());
  return { ...parts, consent };
}
