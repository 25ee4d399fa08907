// Starts the scripted agent from compiled code. Stripping its types would take half of each start.
import { enableCompileCache, flushCompileCache } from 'node:module';

enableCompileCache();
await import('./scripted-agent.ts');
// Most agents are killed, and Node would write the cache only at a normal exit.
flushCompileCache();
