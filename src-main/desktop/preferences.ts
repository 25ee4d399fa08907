import { join } from 'node:path';
import { z } from 'zod';
import type { Home } from '../base/home.ts';
import { JsonFile } from '../base/json-file.ts';

const rectangle = z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() });

const remembered = z.object({
  /** Chosen in the window when the usual port was taken. */
  port: z.number().optional(),
  stayAwake: z.boolean().optional(),
  window: z.object({ bounds: rectangle, maximized: z.boolean() }).optional(),
});

export type Preferences = JsonFile<z.output<typeof remembered>>;

export function openPreferences(home: Home): Promise<Preferences> {
  return JsonFile.open(join(home.desktop, 'preferences.json'), remembered, {});
}

/** For what the person did not ask to have saved, and so need not hear about when it cannot be. */
export function remember(preferences: Preferences, change: Preferences['value']): Promise<void> {
  return preferences.update((known) => ({ ...known, ...change })).catch(() => undefined);
}
