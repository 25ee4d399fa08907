import { openapi } from '@orpc/openapi';
import { forOperator } from './procedure.ts';
import { requireUrl } from './status.ts';

export const demo = {
  start: forOperator
    .meta(
      openapi({ method: 'POST', path: '/demo/start', summary: 'Start the scripted demo fleet' }),
    )
    .handler(({ context: { parts } }) => parts.demo.start(requireUrl(parts))),

  stop: forOperator
    .meta(openapi({ method: 'POST', path: '/demo/stop', summary: 'Stop the demo fleet' }))
    .handler(({ context }) => context.parts.demo.stop()),
};
