import { getOpenAPIMeta } from '@orpc/openapi';
import { walkProcedureContractsSync } from '@orpc/server';
import type { Api } from '../../src-main/api/index.ts';

/** Every route of the API's table, such as `GET /sessions/{id}`. */
export function routesOf(api: Api) {
  const routes = new Set<string>();
  walkProcedureContractsSync(api, (procedure, names) => {
    // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- oRPC takes either
    const { method = 'POST', path = `/${names.join('/')}` } = getOpenAPIMeta(procedure) ?? {};
    routes.add(`${method} ${path}`);
  });
  return [...routes];
}
