import { openapi, type OpenAPIV3_2 } from '@orpc/openapi';
import type { AnyRouter } from '@orpc/server';
import { forOperator } from './procedure.ts';

type Operation = OpenAPIV3_2.OperationObject;

/** The `spec` of a route that answers with something other than JSON. */
export function answersWith(
  description: string,
  ...types: string[]
): (operation: Operation) => Operation {
  const content = Object.fromEntries(types.map((type) => [type, {}]));
  return (operation: Operation): Operation => ({
    ...operation,
    responses: { 200: { description, content } },
  });
}

/** The procedure that describes a table of procedures. The document is made when first asked for. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- oRPC infers it
export function describing(table: AnyRouter) {
  let document: Promise<Blob> | undefined;
  return forOperator
    .meta(openapi({ method: 'GET', path: '/openapi.json' }))
    .handler(
      () =>
        (document ??= import('./openapi-document.ts').then(({ documentOf }) => documentOf(table))),
    );
}
