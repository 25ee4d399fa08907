import { join } from 'node:path';

/** Runs the agent whose prompt is a script; `scripted-agent.ts` lists the steps. */
export const scriptedAgentCommand: string[] = [
  process.execPath,
  join(import.meta.dirname, 'start.js'),
];
