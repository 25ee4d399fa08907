import { z } from 'zod';
import { Refusal } from '../../../base/refusal.ts';
import type { EnvSources } from './preset.ts';

/** The settings that an entry passes as JSON in a variable, to which a preset adds its gate. */
export function givenSettings<Shape extends z.ZodRawShape>(
  { given }: EnvSources,
  variable: string,
  shape: Shape,
): z.output<z.ZodObject<Shape>> {
  try {
    return z.looseObject(shape).parse(JSON.parse(given[variable] ?? '{}'));
  } catch {
    // The cause is left out, since it would quote settings that may hold a key.
    throw new Refusal(
      'invalid',
      `${variable} in the agent's env is not a JSON object of settings.`,
    );
  }
}

export function signInAdvice(command: string, variable: string, secret: string): string {
  return (
    `Run \`${command}\` in a terminal and sign in, or add ` +
    `\`env: { ${variable}: "\${secret:${secret}}" }\` to the agent and store that secret under Keys.`
  );
}
