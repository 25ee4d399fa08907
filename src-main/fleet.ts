import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { createRouterClient } from '@orpc/server';
import { EventLog } from './api/event-log.ts';
import type { Fleet, FleetOptions } from './api/fleet.ts';
import { createApi } from './api/index.ts';
import { offerInterrupted } from './api/interrupted.ts';
import type { ApiParts } from './api/parts.ts';
import { Bus } from './base/bus.ts';
import { systemClock as clock } from './base/clock.ts';
import { lockHome } from './base/home-lock.ts';
import { newKey } from './base/ids.ts';
import { JsonFile } from './base/json-file.ts';
import { openLog } from './base/log.ts';
import { Mask } from './base/mask.ts';
import { Demo } from './demo/demo.ts';
import { Questions } from './gate/questions.ts';
import { NO_ORDERS, ordersSchema, StandingOrders } from './gate/standing-orders.ts';
import { WriteLocks } from './gate/write-locks.ts';
import { History } from './history/history.ts';
import { Listener } from './http/listener.ts';
import { HttpServer } from './http/server.ts';
import { Identities } from './keys/identities.ts';
import { Keychain } from './keys/keychain.ts';
import { Secrets } from './keys/secrets.ts';
import { KINDS } from './kinds.ts';
import type { Identity } from './plane/identity.ts';
import type { Policy } from './plane/policy.ts';
import { Roster } from './plane/roster.ts';
import { Router } from './plane/router.ts';
import { Consent } from './registry/consent.ts';
import { Registries } from './registry/registries.ts';
import { channelKind } from './rituals/channels/kind.ts';
import { scheduleKind } from './rituals/schedules/kind.ts';
import { workflowKind } from './rituals/workflows/kind.ts';
import { AcpRuntime } from './runtimes/acp/runtime.ts';
import { agentKind } from './runtimes/agent-kind.ts';
import { Discovery } from './runtimes/discovery/discovery.ts';
import { ModelRuntime } from './runtimes/model/runtime.ts';
import { Sessions } from './sessions/sessions.ts';
import { Threads } from './threads/threads.ts';
import { mcpServers } from './tools/gateway/gateway.ts';
import { McpRoute } from './tools/route.ts';
import { WireServer } from './wire/server.ts';
import { SettingsFile } from './wire/settings-file.ts';

/** The one place where the parts are wired together. They are disposed of in reverse order. */
export async function startFleet(options: FleetOptions): Promise<Fleet> {
  const { env, configFile } = options;
  const home = { ...options.home, settingsFile: configFile ?? options.home.settingsFile };
  await using owned = new AsyncDisposableStack();
  owned.use(lockHome(home));
  await mkdir(home.workspace, { recursive: true });

  const mask = new Mask();
  const log = owned.use(openLog(home.logFile, mask));
  const bus = new Bus((error) => log.error({ err: error }, 'a listener failed'));
  const base = { home, env, bus, clock, log, mask };
  const givenKey = env.FLOTILLA_ADMIN_KEY === '' ? undefined : env.FLOTILLA_ADMIN_KEY;
  const adminKey = givenKey ?? newKey();
  mask.add(adminKey);

  const questions = owned.use(new Questions(bus, clock));
  const consent = owned.use(await Consent.open({ ...base, questions }));
  const file = home.settingsFile;
  const settings = owned.use(
    await SettingsFile.open({ ...base, consent, file, required: configFile !== undefined }),
  );
  const policy = (): Policy => settings.current.policy;
  const isPrivate = (namespace: string): boolean => policy().namespace(namespace).metadataOnly;
  const history = owned.use(await History.open({ ...base, file: home.database, isPrivate }));
  const keychain = await Keychain.open(home);
  const identities = Identities.open({ ...base, keychain });
  const secrets = Secrets.open({ ...base, keychain });
  identities.configure(settings.current.identities);
  owned.use(bus.on('settings.changed', (current) => identities.configure(current.identities)));

  const roster = new Roster(bus);
  const router = owned.use(new Router({ ...base, roster, policy, stored: () => history.flush() }));
  const events = owned.use(new EventLog(bus, clock));
  const expand = secrets.expand.bind(secrets);
  const acp = owned.use(AcpRuntime.open({ ...base, expand }));
  await acp.spawner.takeOver(join(home.state, 'processes'));
  const userEnvironment = acp.spawner.userEnvironment.bind(acp.spawner);
  const models = new ModelRuntime({ ...base, expand, userEnvironment });
  const threads = await Threads.open({ ...base, spawner: acp.spawner });
  const ordersFile = await JsonFile.open(join(home.state, 'orders.json'), ordersSchema, NO_ORDERS);
  const orders = new StandingOrders(ordersFile, bus);
  const plane = { ...base, roster, router, threads, orders, questions };
  const toolsUrl = (): string | undefined => listener.urlOf('/mcp');
  const sessions = owned.use(new Sessions({ ...plane, locks: new WriteLocks(), toolsUrl }));
  const discovery = new Discovery({ ...base, acp });
  const forKinds = {
    ...plane,
    history,
    consent,
    secrets,
    policy,
    sessions,
    acp,
    models,
    discovery,
  };
  const registries = owned.use(await Registries.open(KINDS, { ...forKinds, spawner: acp.spawner }));
  const gateway = registries.of(mcpServers).adapter;
  const {
    registry: agents,
    adapter: { localAgents },
  } = registries.of(agentKind);
  const workflows = registries.of(workflowKind).adapter;
  const schedules = registries.of(scheduleKind).adapter;
  const channels = registries.of(channelKind).adapter;
  const demo = owned.use(
    new Demo({ ...base, spawner: acp.spawner, sessions, localAgents, policy }),
  );
  const authenticate = (key: string): Identity | undefined =>
    identities.authenticate(key) ?? demo.authenticate(key);

  const parts: ApiParts = {
    ...plane,
    ...{ sessions, events, history, identities, secrets, registries, agents, acp, demo, policy },
    discovery,
    workflows,
    schedules,
    keychain: keychain.status,
    warnings: () => [
      ...[settings, listener, threads, registries].flatMap(({ warnings }) => warnings),
      ...[ordersFile, consent].flatMap(({ notice }) => notice ?? []),
      ...gateway.warningsFor(agents.entries()),
    ],
    listening: () => listener.listening,
    listen: (port) => listener.listen(port),
  };
  const api = createApi(parts);
  const wire = owned.use(new WireServer({ ...base, roster, router, settings, authenticate }));
  const mcp = owned.use(new McpRoute({ ...base, sessions, gateway, authenticate }));
  const allowRemote = options.allowRemote && settings.current.allowInsecureBind;
  const server = owned.use(
    new HttpServer({ log, wire, mcp, channels, api, adminKey, authenticate, allowRemote }),
  );
  const { host, port } = settings.current.listen;
  const madeKey = givenKey === undefined ? adminKey : undefined;
  const listener: Listener = owned.use(
    new Listener({ ...base, server, host, allowRemote, madeKey }),
  );
  await offerInterrupted(parts);
  await listener.listen(options.port ?? port);
  await channels.start();
  await schedules.start();

  owned.defer(async () => {
    server.stopAccepting();
    schedules.halt();
    channels.halt();
    // Sessions go first, so that they end as `interrupted` and not as cancelled by the router.
    const sessionsEnded = sessions.endAll('interrupted', 'Flotilla quit.');
    router.shutDown();
    await Promise.all([wire.drain(), sessionsEnded]);
  });
  const running = owned.move();
  let stopped: Promise<void> | undefined;
  return {
    api,
    operator: createRouterClient(api, { context: { caller: { kind: 'operator' } } }),
    stop: () => (stopped ??= running.disposeAsync()),
  };
}
