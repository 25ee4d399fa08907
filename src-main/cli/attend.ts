import type { DelegationRecord, DelegationStatus, SessionView } from '../api/views.ts';
import { messageOf } from '../base/refusal.ts';
import { onStopSignal } from '../base/signals.ts';
import { Story } from './follow.ts';
import { Narrator } from './narrator.ts';
import { printJson, report, type Format } from './output.ts';
import { get, post, route } from './request.ts';
import { Screen } from './screen.ts';

const FAILED = 1;
/** Those of `timeout`, and of a shell after Ctrl-C, where they fit. */
const EXIT_CODES: Partial<Record<DelegationStatus, number>> = {
  completed: 0,
  target_disconnected: 3,
  interrupted: 3,
  timeout: 124,
  cancelled: 130,
};

export interface AttendOptions extends Format {
  readonly detach?: boolean;
}

/** Starts work, which gives its id, and stays with it to its outcome. A stop signal cancels it. */
export async function attend(start: () => Promise<string>, options: AttendOptions): Promise<void> {
  const started = start();
  if (options.detach) {
    const id = await started;
    report(options, await get(route`/delegations/${id}`), id);
    return;
  }
  using screen = new Screen();
  onStopSignal(() => {
    screen.line('Cancelling. Another Ctrl-C leaves without waiting.');
    started
      .then((id) => post(route`/delegations/${id}/cancel`))
      .catch((error: unknown) => screen.line(`Nothing was cancelled. ${messageOf(error)}`));
  });
  const { status } = await outcomeOf(await started, screen, options);
  process.exitCode = EXIT_CODES[status] ?? FAILED;
}

async function outcomeOf(id: string, screen: Screen, { json }: Format): Promise<DelegationRecord> {
  const narrator = new Narrator(screen, { lead: json ? undefined : id });
  let outcome!: DelegationRecord;
  let session: SessionView | undefined;
  for await (const fact of new Story(id).toTheEnd()) {
    if (!session && 'entry' in fact && fact.entry.delegation === id) {
      session = await get<SessionView>(route`/sessions/${fact.entry.session}`);
      narrator.meet(session);
    }
    if (!json || 'item' in fact || 'session' in fact) narrator.tell(fact);
    if ('delegation' in fact) outcome = fact.delegation;
  }
  if (json) printJson(outcome);
  return outcome;
}
