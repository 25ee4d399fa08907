import type { KnipConfig } from 'knip';

export default {
  // Programs that are started by their path. Knip finds the rest in the tools' own configuration.
  entry: [
    'scripts/{draw-icons,screenshot,pin-adapter}.ts',
    'src-client/index.ts',
    'scripts/packaging/pack.ts',
    'bin/packaged/main.js',
    'tests/package/{run,vitest.config,*.check}.ts',
    '{bench,soak}/run.ts',
    'tests/history/cramped.ts',
    'tests/gateway/{odd-server,everything-on-http,conformance-client}.ts',
    'tests/security/canned-peer.ts',
    '{bench,soak}/programs/*.ts',
    'tests/support/{agents/start.js,real-agent-host.ts,desktop-tray-spy.cts}',
  ],
  // Run by scripts/tasks.ts, and by the gateway's tests.
  ignoreDependencies: ['svelte-check', /^@modelcontextprotocol\/(conformance|server-.+)$/],
  // From the system, not from npm.
  ignoreBinaries: [
    'micromamba',
    'nats-server',
    'mount',
    'umount',
    'prlimit',
    'dpkg',
    'dpkg-query',
    'secret-tool',
    'trayer',
    'unshare',
    'dunst',
  ],
  ignoreExportsUsedInFile: { interface: true, type: true },
} satisfies KnipConfig;
