import { OpenAPIGenerator, type OpenAPIV3_1 as OpenAPI } from '@orpc/openapi';
import type { AnyRouter } from '@orpc/server';
import manifest from '../../package.json' with { type: 'json' };
import { answerSchemaOf } from './answers.ts';

type Operation = OpenAPI.OperationObject;

/** The document's operations, by path and then by method. */
export type Paths = Record<string, Record<string, Operation>>;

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

export async function documentOf(table: AnyRouter): Promise<Blob> {
  const document = await new OpenAPIGenerator().generate(table, {
    version: '3.1.1',
    base: {
      info: { title: manifest.productName, version: manifest.version },
      servers: [{ url: '/api' }],
      security: [{ key: [] }],
      components: {
        securitySchemes: { key: { type: 'http', scheme: 'bearer', description: 'The admin key' } },
        responses: { Refusal: ERROR_RESPONSE },
      },
    },
  });
  const paths = document.paths as Paths;
  const operations = Object.values(paths).flatMap((methods) => Object.values(methods));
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
    content: {
      'application/json': { schema: answerSchemaOf(operationId) as OpenAPI.SchemaObject },
    },
  };
}
