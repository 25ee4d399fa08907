import { openapi } from '@orpc/openapi';
import { z } from 'zod';
import { Refusal } from '../base/refusal.ts';
import type { RitualRun } from '../history/ritual-run.ts';
import { recordOf, type Delegation, type DelegationRecord } from '../plane/delegation.ts';
import { revive } from './interrupted.ts';
import { byId, byName, forOperator, found, pageLimit } from './procedure.ts';

export type { StepAttempt, RitualRun, RunStatus, StepRecord } from '../history/ritual-run.ts';

export interface WorkflowPort {
  run(
    name: string,
    inputs: Readonly<Record<string, unknown>>,
    paused?: boolean,
  ): Promise<Delegation>;
  /** A new run that keeps the completed steps of this one. */
  retry(run: RitualRun): Promise<Delegation>;
}

export interface SchedulePreview {
  readonly words: string;
  readonly next: readonly number[];
}

export interface SchedulePort {
  runNow(name: string): Promise<RitualRun>;
  preview(schedule: string, timezone?: string): Promise<SchedulePreview>;
}

export const rituals = {
  runWorkflow: forOperator
    .meta(openapi({ method: 'POST', path: '/workflows/{name}/run', summary: 'Run a workflow' }))
    .input(
      byName.extend({
        inputs: z.record(z.string(), z.unknown()).default({}),
        paused: z.boolean().optional(),
      }),
    )
    .handler(async ({ context: { parts }, input }): Promise<DelegationRecord> =>
      parts.mask.data(recordOf(await parts.workflows.run(input.name, input.inputs, input.paused))),
    ),

  runSchedule: forOperator
    .meta(openapi({ method: 'POST', path: '/schedules/{name}/run', summary: 'Run a schedule now' }))
    .input(byName)
    .handler(({ context, input }) => context.parts.schedules.runNow(input.name)),

  previewSchedule: forOperator
    .meta(
      openapi({
        method: 'POST',
        path: '/schedules/preview',
        summary: 'A rule in words, and its next runs',
      }),
    )
    .input(z.object({ schedule: z.string(), timezone: z.string().optional() }))
    .handler(({ context, input }) =>
      context.parts.schedules.preview(input.schedule, input.timezone),
    ),

  runs: forOperator
    .meta(
      openapi({
        method: 'GET',
        path: '/runs',
        summary: 'The runs of a kind of ritual, newest first',
      }),
    )
    .input(
      z.object({
        unit: z.enum(['schedules', 'workflows', 'channels']),
        name: z.string().optional(),
        limit: pageLimit(),
      }),
    )
    .handler(async ({ context, input }) => ({
      items: await context.parts.history.rituals.runs(input),
    })),

  run: forOperator
    .meta(openapi({ method: 'GET', path: '/runs/{id}', summary: 'One run, with its steps' }))
    .input(byId)
    .handler(async ({ context, input: { id } }) =>
      found(await context.parts.history.rituals.run(id), `run ${id}`),
    ),

  retry: forOperator
    .meta(
      openapi({
        method: 'POST',
        path: '/runs/{id}/retry',
        summary: "Redo what a workflow's run did not complete",
      }),
    )
    .input(byId)
    .handler(
      async ({ context: { parts }, input: { id } }): Promise<{ id: string; session?: string }> => {
        const run = found(await parts.history.rituals.run(id), `run ${id}`);
        if (!run.steps || run.status === 'running' || run.status === 'completed') {
          throw new Refusal(
            'conflict',
            "Only a workflow's run that did not complete can be retried.",
          );
        }
        const session = await parts.history.session(run.session ?? '');
        if (session?.state === 'interrupted')
          return { id, session: (await revive(parts, session)).id };
        const work = await parts.workflows.retry(run);
        return { id: work.id, session: work.session };
      },
    ),
};
