import { ORPCError, os, type RouterClient } from '@orpc/server';
import { z } from 'zod';
import { messageOf } from '../base/refusal.ts';
import { COMMAND_IDS, COMMAND_LIST, type CommandId } from './commands.ts';

const options = z.object({ startAtLogin: z.boolean(), stayAwake: z.boolean() });
export type Options = z.infer<typeof options>;

/** What the app around the page does for it. */
export interface DesktopPort {
  readonly commands: {
    /** Whether the keys of Pause all work in other programs too. */
    readonly pausesFromAnywhere: boolean;
    run(id: CommandId): Promise<void>;
    /** Says which of the page's own commands apply now. */
    offer(ids: readonly CommandId[]): void;
    /** The page's own commands, as they are chosen from a menu. */
    chosen(signal?: AbortSignal): AsyncIterable<[CommandId]>;
  };
  readonly options: {
    read(): Options;
    change(change: Partial<Options>): Promise<void>;
  };
}

const commandId = z.enum(COMMAND_IDS);
const procedure = os.$context<DesktopPort>().use(async ({ next }) => {
  try {
    return await next();
  } catch (error) {
    throw new ORPCError('CONFLICT', { message: messageOf(error) });
  }
});

/** Served to the window alone, beside the fleet's procedures. */
export const desktop = {
  commands: procedure.handler(({ context: { commands } }) => ({
    items: COMMAND_LIST,
    pausesFromAnywhere: commands.pausesFromAnywhere,
  })),
  run: procedure.input(commandId).handler(({ context, input }) => context.commands.run(input)),
  offer: procedure.input(z.array(commandId)).handler(({ context, input }) => {
    context.commands.offer(input);
  }),
  chosen: procedure.handler(async function* ({ context, signal }) {
    for await (const [id] of context.commands.chosen(signal)) yield id;
  }),
  options: procedure.handler(({ context }) => context.options.read()),
  changeOptions: procedure
    .input(options.partial())
    .handler(({ context, input }) => context.options.change(input)),
};

export type DesktopClient = RouterClient<{ desktop: typeof desktop }>;
