import type { Progress, ProgressToken } from '@modelcontextprotocol/server';

/** Progress must rise with each report. This is too little to disturb a tool's own count. */
const LEAST_STEP = 1e-6;

export interface ProgressNotification {
  readonly method: 'notifications/progress';
  readonly params: Progress & { readonly progressToken: ProgressToken };
}

/** Reports to a client that asked for progress. A report without figures says "still here". */
export function progressReporter(
  progressToken: ProgressToken | undefined,
  notify: (notification: ProgressNotification) => void,
): (report?: Progress) => void {
  let last: Progress = { progress: -LEAST_STEP };
  return (report = last) => {
    if (progressToken === undefined) return;
    last = { ...report, progress: Math.max(report.progress, last.progress + LEAST_STEP) };
    notify({ method: 'notifications/progress', params: { ...last, progressToken } });
  };
}
