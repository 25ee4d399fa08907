import { request } from './request.ts';

export async function install(preset: string): Promise<void> {
  console.error(`Installing the adapter for ${preset}. It is a few hundred megabytes.`);
  await request('POST', `/presets/${encodeURIComponent(preset)}/install`);
  console.log(`Installed ${preset}.`);
}
