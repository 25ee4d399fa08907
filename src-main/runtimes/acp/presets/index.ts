import { claude } from './claude.ts';
import type { Preset } from './preset.ts';

export const PRESETS = { claude } satisfies Record<string, Preset>;

export type PresetName = keyof typeof PRESETS;

export const PRESET_NAMES = Object.keys(PRESETS) as PresetName[];
