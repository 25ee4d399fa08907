import { execFileSync } from 'node:child_process';

/** Every process that still runs, with its parent. A zombie does not. */
function running() {
  return execFileSync('ps', ['-eo', 'pid=,ppid=,stat='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state?.startsWith('Z'))
    .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

export function familyOf(root: number, table = running()): number[] {
  const children = table.filter(({ parent }) => parent === root);
  return [root, ...children.flatMap(({ pid }) => familyOf(pid, table))];
}

export function survivors(pids: number[]) {
  return running().flatMap(({ pid }) => (pids.includes(pid) ? pid : []));
}
