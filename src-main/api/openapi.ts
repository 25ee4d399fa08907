import type { OpenAPI } from '@orpc/openapi';
import type { AnyRouter } from '@orpc/server';
import { globalRegistry } from 'zod';
import manifest from '../../package.json' with { type: 'json' };
import { answerSchemaOf } from './answers.ts';
import { forOperator } from './procedure.ts';

type Operation = OpenAPI.OperationObject;

const ERROR_RESPONSE: OpenAPI.ResponseObject = {
  description: 'A refusal, whose message names the cause.',
  content: {
    'application/json': {
      schema: {
        type: 'object',
        required: ['code', 'status', 'message'],
        properties: {
          code: { type: 'string' },
          status: { type: 'integer' },
          message: { type: 'string' },
        },
      },
    },
  },
};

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
    .route({ method: 'GET', path: '/openapi.json' })
    .handler(() => (document ??= generate(table)));
}

async function generate(table: AnyRouter): Promise<Blob> {
  const [{ OpenAPIGenerator }, { ZodToJsonSchemaConverter }] = await Promise.all([
    import('@orpc/openapi'),
    import('@orpc/zod/zod4'),
  ]);
  const converter = new ZodToJsonSchemaConverter({
    interceptors: [
      // The converter drops this mark, by which the command line keeps a value out of arguments.
      (step) => {
        const [required, converted] = step.next();
        return [
          required,
          globalRegistry.get(step.schema)?.writeOnly
            ? { ...converted, writeOnly: true }
            : converted,
        ];
      },
    ],
  });
  const generator = new OpenAPIGenerator({ schemaConverters: [converter] });
  const document = await generator.generate(table, {
    info: { title: manifest.productName, version: manifest.version },
    servers: [{ url: '/api' }],
    security: [{ key: [] }],
    components: {
      securitySchemes: { key: { type: 'http', scheme: 'bearer', description: 'The admin key' } },
      responses: { Refusal: ERROR_RESPONSE },
    },
  });
  const operations = Object.values(document.paths ?? {}).flatMap(
    (methods) => Object.values(methods ?? {}) as Operation[],
  );
  for (const operation of operations) {
    const success = operation.responses?.[200] as OpenAPI.ResponseObject;
    operation.responses = {
      // oRPC says "OK", with a schema that allows anything, where a route declares nothing.
      200: success.description === 'OK' ? jsonResponse(operation) : success,
      default: { $ref: '#/components/responses/Refusal' },
    };
  }
  return new Blob([JSON.stringify(document)], { type: 'application/json' });
}

function jsonResponse({ operationId }: Operation): OpenAPI.ResponseObject {
  return {
    description: "JSON. Flotilla's manual names more of its fields.",
    content: { 'application/json': { schema: answerSchemaOf(operationId) } },
  };
}
