import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';
import type { Preset } from './preset.ts';
import { qwen } from './qwen.ts';

export const PRESETS = { claude, codex, gemini, opencode, qwen } satisfies Record<string, Preset>;

export type PresetName = keyof typeof PRESETS;

export const PRESET_NAMES = Object.keys(PRESETS) as PresetName[];

/** The gate guards them against every agent, since one may edit another's. */
export const AGENT_SETTINGS = Object.values(PRESETS).flatMap(({ settingsFiles }) => settingsFiles);
