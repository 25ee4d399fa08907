import { execFile } from 'node:child_process';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../support/folder.ts';
import { listen, programOf, startGateway } from './harness.ts';

/** docs/tested.md says why the others do not apply. */
const SERVER_SCENARIOS = [
  'server-initialize',
  'ping',
  'tools-list',
  'tools-call-simple-text',
  'tools-call-image',
  'tools-call-audio',
  'tools-call-embedded-resource',
  'tools-call-mixed-content',
  'tools-call-error',
  'tools-call-with-progress',
  'json-schema-2020-12',
  'dns-rebinding-protection',
];

async function conformance(...args: string[]) {
  const [node = '', suite = ''] = programOf('conformance');
  const run = promisify(execFile)(node, [suite, ...args], { cwd: await temporaryFolder() });
  // It exits with 1 if any scenario failed, those that do not apply included.
  const { stdout, stderr } = await run.catch((error: unknown) => error as Awaited<typeof run>);
  return stdout + stderr;
}

test('our server passes the scenarios that apply to it', async () => {
  const fleet = await startGateway();
  await fleet.add('odd', fleet.odd());
  await (await fleet.outsider()).text('odd__pid');
  // The suite sends no key and knows its tools by their bare names. This changes only those two.
  const url = await listen((asked, answer) => {
    void text(asked).then((sent) => {
      const body = sent.replace('"name":"test_', '"name":"odd__test_');
      const headers = {
        ...asked.headers,
        authorization: `Bearer ${fleet.key}`,
        'content-length': Buffer.byteLength(body),
      };
      request(`${fleet.url}/mcp`, { method: asked.method, headers }, (reply) => {
        const { 'content-length': _length, ...kept } = reply.headers;
        answer.writeHead(reply.statusCode ?? 500, kept).on('close', () => reply.destroy());
        reply.on('data', (chunk) => answer.write(String(chunk).replaceAll('odd__', '')));
        reply.on('close', () => answer.end());
      })
        .on('error', () => answer.destroy())
        .end(body);
    });
  });
  const report = await conformance('server', '--url', `${url}/mcp`, '--suite', 'all');
  for (const scenario of SERVER_SCENARIOS) {
    expect(report).toMatch(new RegExp(` ${scenario}: [1-9]\\d* passed, 0 failed`));
  }
});

test.each(['initialize', 'tools_call', 'sse-retry'])('our client passes %s', async (scenario) => {
  const command = `${process.execPath} ${join(import.meta.dirname, 'conformance-client.ts')}`;
  const report = await conformance('client', '--command', command, '--scenario', scenario);
  expect(report).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed/);
  expect(report).not.toContain('Client exited with code');
});
