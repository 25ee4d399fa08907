import { byName, forOperator } from './procedure.ts';

export const presets = {
  list: forOperator
    .route({ method: 'GET', path: '/presets', summary: 'The vendors that Flotilla knows' })
    .handler(async ({ context }) => ({ items: await context.parts.acp.presets() })),

  install: forOperator
    .route({ method: 'POST', path: '/presets/{name}/install', summary: 'Install a pinned adapter' })
    .input(byName)
    .handler(async ({ context, input }) => {
      await context.parts.acp.install(input.name);
      return input;
    }),
};
