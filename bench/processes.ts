import { readdirSync, readFileSync } from 'node:fs';

// What a process and all below it use, from Linux's /proc.

function familyOf(pid: number): number[] {
  const children = threadsOf(pid).flatMap((thread) =>
    readFileSync(`${thread}/children`, 'utf8').split(' ').filter(Boolean).map(Number),
  );
  return [pid, ...children.flatMap(familyOf)];
}

function threadsOf(pid: number): string[] {
  return readdirSync(`/proc/${pid}/task`).map((thread) => `/proc/${pid}/task/${thread}`);
}

function sum(files: readonly string[], figure: RegExp): number {
  return files.reduce(
    (total, file) => total + Number(figure.exec(readFileSync(file, 'utf8'))?.[1]),
    0,
  );
}

/** The proportional set size, which counts a shared page once. */
export function mebibytesOf(pid: number): number {
  const files = familyOf(pid).map((member) => `/proc/${member}/smaps_rollup`);
  return sum(files, /^Pss:\s+(\d+)/m) / 1024;
}

export function cpuMillisecondsOf(pid: number): number {
  const files = familyOf(pid).flatMap(threadsOf);
  return (
    sum(
      files.map((thread) => `${thread}/schedstat`),
      /^(\d+)/,
    ) / 1e6
  );
}
