import { api } from './api.ts';
import { Changes } from './changes.ts';
import { Live } from './live.svelte.ts';

export const changes = new Changes();

export const status = new Live(changes, 'status', () => api.status.get());
export const lobby = new Live(changes, 'lobby', () => api.lobby());
export const sessions = new Live(changes, 'sessions', () => api.sessions.list());
export const inbox = new Live(changes, 'inbox', () => api.inbox.list());
export const grants = new Live(changes, 'orders', () => api.grants.list());
export const breakpoints = new Live(changes, 'orders', () => api.breakpoints.list());
export const worktrees = new Live(changes, 'threads', () => api.threads.list());
export const agents = new Live(changes, 'agents', () => api.agents.list());
export const presets = new Live(changes, 'presets', () => api.presets.list());
export const wiring = new Live(changes, 'registries', () => api.wiring());
export const keys = new Live(changes, 'keys', () => api.keys.list());
export const secrets = new Live(changes, 'keys', () => api.secrets.list());
