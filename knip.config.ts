import type { KnipConfig } from 'knip';
import { PROGRAMS } from './src-main/base/programs.ts';

export default {
  entry: [
    'src-main/{index,cli}.ts',
    ...Object.values(PROGRAMS),
    'src-preload/index.ts',
    'src-renderer/main.ts',
    'scripts/{tasks,draw-icons}.ts',
    'bench/run.ts',
  ],
  ignoreExportsUsedInFile: { interface: true, type: true },
} satisfies KnipConfig;
