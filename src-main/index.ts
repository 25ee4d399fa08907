import { runDesktop } from './desktop/app.ts';

// The fleet is loaded late, so that the window opens meanwhile.
runDesktop(async (options) => (await import('./fleet.ts')).startFleet(options));
