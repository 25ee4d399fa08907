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
import { Spawner } from './base/process/spawner.ts';
import { Demo } from './demo/demo.ts';
import { Questions } from './gate/questions.ts';
import { NO_ORDERS, ordersSchema, StandingOrders } from './gate/standing-orders.ts';
import { WriteLocks } from './gate/write-locks.ts';
import { History } from './history/history.ts';
import { WorkerClient } from './history/worker-client.ts';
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
import { publishSchemas } from './registry/editor-schema.ts';
import { Registries } from './registry/registries.ts';
import { channelKind } from './rituals/channels/kind.ts';
import { scheduleKind } from './rituals/schedules/kind.ts';
import { workflowKind } from './rituals/workflows/kind.ts';
import { AGENT_SETTINGS } from './runtimes/acp/presets/index.ts';
import { AcpRuntime } from './runtimes/acp/runtime.ts';
import { agentKind } from './runtimes/agent-kind.ts';
import { Discovery } from './runtimes/discovery/discovery.ts';
import { ModelRuntime } from './runtimes/model/runtime.ts';
import { Sessions } from './sessions/sessions.ts';
import { Threads } from './threads/threads.ts';
import { mcpServerKind } from './tools/gateway/kind.ts';
import { McpRoute } from './tools/route.ts';
import { WireServer } from './wire/server.ts';
import { SettingsFile } from './wire/settings-file.ts';

/**
 * The one place where the parts are wired together. Each stage adds to the parts of the one before,
 * and all of them are disposed of in reverse order.
 */
export async function startFleet(options: FleetOptions): Promise<Fleet> {
  await using owned = new AsyncDisposableStack();
  const stores = await openStores(options, owned);
  const core = await buildCore(stores, () => listener.urlOf('/mcp'), owned);
  const parts = await openRegistries(core, owned);
  const { env, mask, settings, keychain, identities, demo } = parts;

  const apiParts: ApiParts = {
    ...parts,
    keychain: keychain.status,
    warnings: () => [...warningsOf(parts), ...listener.warnings],
    listening: () => listener.listening,
    listen: (port) => listener.listen(port),
  };
  const api = createApi(apiParts);

  const givenKey = env.FLOTILLA_ADMIN_KEY === '' ? undefined : env.FLOTILLA_ADMIN_KEY;
  const adminKey = givenKey ?? newKey();
  mask.add(adminKey);
  const authenticate = (key: string): Identity | undefined =>
    identities.authenticate(key) ?? demo.authenticate(key);
  const allowRemote = options.allowRemote && settings.current.allowInsecureBind;
  const access = { ...parts, adminKey, authenticate, allowRemote };
  const wire = owned.use(new WireServer(access));
  const mcp = owned.use(new McpRoute(access));
  const server = owned.use(new HttpServer({ ...access, wire, mcp, api }));
  const { host, port } = settings.current.listen;
  const madeKey = givenKey === undefined ? adminKey : undefined;
  const listener: Listener = owned.use(new Listener({ ...access, server, host, madeKey }));

  const { sessions, router, schedules, channels } = parts;
  owned.defer(async () => {
    server.stopAccepting();
    schedules.halt();
    channels.halt();
    // Sessions go first, so that they end as `interrupted` and not as cancelled by the router.
    const sessionsEnded = sessions.endAll('interrupted', 'Flotilla quit.');
    router.shutDown();
    await Promise.all([wire.drain(), sessionsEnded]);
  });
  await offerInterrupted(apiParts);
  await listener.listen(options.port ?? port);
  await channels.start();
  await schedules.start();

  const running = owned.move();
  let stopped: Promise<void> | undefined;
  return {
    api,
    operator: createRouterClient(api, { context: { caller: { kind: 'operator' } } }),
    stop: () => (stopped ??= running.disposeAsync()),
  };
}

/* eslint-disable @typescript-eslint/explicit-function-return-type -- a stage's type is what it wires */

type PartsOf<Stage extends (...args: never[]) => unknown> = Awaited<ReturnType<Stage>>;

/** Takes the home, and opens what is kept in it and in the keychain. */
async function openStores(
  { env, configFile, ...options }: FleetOptions,
  owned: AsyncDisposableStack,
) {
  const home = { ...options.home, settingsFile: configFile ?? options.home.settingsFile };
  owned.use(lockHome(home));
  // A process and a thread, which start on another core while the rest opens.
  const keychainOpened = Keychain.open(home);
  const historyThread = owned.use(new WorkerClient());
  await mkdir(home.workspace, { recursive: true });
  const mask = new Mask();
  const log = owned.use(openLog(home.logFile, mask));
  const bus = new Bus((error) => log.error({ err: error }, 'a listener failed'));
  const base = { home, env, bus, clock, log, mask };

  await publishSchemas(KINDS, base);
  const questions = owned.use(new Questions(bus, clock));
  const consent = owned.use(await Consent.open({ ...base, questions }));
  const required = configFile !== undefined;
  const settings = owned.use(
    await SettingsFile.open({ ...base, consent, file: home.settingsFile, required }),
  );
  const policy = (): Policy => settings.current.policy;
  const history = owned.use(
    await History.open(
      {
        ...base,
        file: home.database,
        isPrivate: (namespace) => policy().namespace(namespace).metadataOnly,
        limits: () => settings.current.historyLimits,
      },
      historyThread,
    ),
  );
  const ordersFile = await JsonFile.open(join(home.state, 'orders.json'), ordersSchema, NO_ORDERS);

  const keychain = await keychainOpened;
  const secrets = Secrets.open({ ...base, keychain });
  const identities = Identities.open({ ...base, keychain });
  identities.configure(settings.current.identities);
  owned.use(bus.on('settings.changed', (current) => identities.configure(current.identities)));
  const keys = { keychain, secrets, identities, expand: secrets.expand.bind(secrets) };
  return { ...base, ...keys, questions, consent, settings, policy, history, ordersFile };
}

/** The router, the sessions, and what runs their agents. */
async function buildCore(
  stores: PartsOf<typeof openStores>,
  toolsUrl: () => string | undefined,
  owned: AsyncDisposableStack,
) {
  const { home, bus, history } = stores;
  const roster = new Roster(bus);
  const router = owned.use(new Router({ ...stores, roster, stored: () => history.flush() }));
  const events = owned.use(new EventLog(bus, clock));

  const spawner = owned.use(new Spawner(stores));
  await spawner.takeOver(join(home.state, 'processes'));
  const acp = owned.use(new AcpRuntime({ ...stores, spawner }));
  const models = new ModelRuntime({ ...stores, userEnvironment: () => spawner.userEnvironment() });
  const discovery = new Discovery({ ...stores, spawner, acp });

  const threads = await Threads.open({ ...stores, spawner });
  const orders = new StandingOrders(stores.ordersFile, bus);
  const shared = { ...stores, roster, router, threads, orders };
  const sessions = owned.use(
    new Sessions({ ...shared, locks: new WriteLocks(), agentSettings: AGENT_SETTINGS, toolsUrl }),
  );
  return { ...shared, events, acp, spawner, models, discovery, sessions };
}

/** Brings the workspace's entries to life. */
async function openRegistries(core: PartsOf<typeof buildCore>, owned: AsyncDisposableStack) {
  const registries = owned.use(await Registries.open(KINDS, core));
  const { registry: agents, steward } = registries.of(agentKind);
  return {
    ...core,
    registries,
    agents,
    gateway: registries.of(mcpServerKind).steward,
    workflows: registries.of(workflowKind).steward,
    schedules: registries.of(scheduleKind).steward,
    channels: registries.of(channelKind).steward,
    demo: owned.use(new Demo({ ...core, localAgents: steward.localAgents })),
  };
}

function warningsOf(parts: PartsOf<typeof openRegistries>): string[] {
  const { settings, threads, registries, ordersFile, consent, gateway, agents } = parts;
  return [
    ...[settings, threads, registries].flatMap(({ warnings }) => warnings),
    ...[ordersFile, consent].flatMap(({ notice }) => notice ?? []),
    ...gateway.warningsFor(agents.entries()),
  ];
}
