import type { OpenAPIV3_1 as OpenAPI } from '@orpc/openapi';
import type { Paths } from '../api/openapi-document.ts';
import { get } from './request.ts';

type Schema = OpenAPI.SchemaObjectFields;

export interface Field {
  readonly name: string;
  readonly inPath: boolean;
  readonly required: boolean;
  readonly schema: Schema;
}

/** One operation of the API, as its OpenAPI document has it. */
export interface Operation {
  readonly name: string;
  readonly summary?: string;
  readonly method: string;
  readonly path: string;
  /** Those of the path come first, in its order. */
  readonly fields: readonly Field[];
  /** It takes other fields too, as for a registry's entry. */
  readonly open: boolean;
}

export async function servedOperations(): Promise<Operation[]> {
  const { paths } = await get<{ paths: Paths }>('/openapi.json');
  return Object.entries(paths)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, declared]) =>
        operationOf(method.toUpperCase(), path, declared),
      ),
    )
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

function operationOf(method: string, path: string, declared: OpenAPI.OperationObject): Operation {
  const { operationId: name = '', summary } = declared;
  const parameters = (declared.parameters ?? []) as OpenAPI.ParameterObject[];
  const content = (declared.requestBody as OpenAPI.RequestBodyObject | undefined)?.content;
  const body = (content?.['application/json']?.schema ?? {}) as Schema;
  const fields = [
    ...parameters.map((parameter) => ({
      name: parameter.name,
      inPath: parameter.in === 'path',
      required: parameter.required === true,
      schema: parameter.schema as Schema,
    })),
    ...Object.entries(body.properties ?? {}).map(([field, schema]) => ({
      name: field,
      inPath: false,
      required: body.required?.includes(field) === true,
      schema: schema as Schema,
    })),
  ];
  return { name, summary, method, path, fields, open: Boolean(body.additionalProperties) };
}
