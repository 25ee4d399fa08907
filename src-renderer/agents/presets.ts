import { api, type AgentItem, type Finding, type PresetItem } from '../data/api.ts';
import { presets } from '../data/fleet.ts';

/** Reactive. */
export function presetNamed(name: string | undefined): PresetItem | undefined {
  return presets.value?.items.find((preset) => preset.name === name);
}

/** Rejects if the person gave up meanwhile, so that nothing starts behind their back. */
export async function ensureInstalled(
  preset: PresetItem | undefined,
  signal: AbortSignal,
): Promise<void> {
  if (preset?.installed === false) await api.presets.install({ name: preset.name });
  signal.throwIfAborted();
}

/** Whether the agent's file gives it an API key. */
export function hasKey(agent: AgentItem | undefined, { keyVariable }: Finding): boolean {
  return keyVariable !== undefined && agent?.env?.[keyVariable] !== undefined;
}

export function trustsFolders(agent: AgentItem | undefined, { trust }: Finding): boolean {
  return trust !== undefined && agent?.env?.[trust.variable] === 'true';
}
