import { api, type Preset } from '../../data/api.ts';
import { presets } from '../../data/fleet.ts';

/** Reactive. */
export function presetNamed(name: string | undefined): Preset | undefined {
  return presets.value?.items.find((preset) => preset.name === name);
}

export async function ensureInstalled(preset: Preset | undefined): Promise<void> {
  if (preset?.installed === false) await api.presets.install({ name: preset.name });
}
