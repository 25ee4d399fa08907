import { expect, test } from 'vitest';
import { objectionToVisitor } from '../../src-main/http/access.ts';

test.each([
  ['127.0.0.1', true],
  ['::1', true],
  ['::ffff:127.0.0.1', true],
  ['192.0.2.7', false],
  ['::ffff:192.0.2.7', false],
  [undefined, false],
])('a peer at %s counts as this machine: %s', (remoteAddress, local) => {
  const visitor = { headers: { host: 'localhost:9800' }, socket: { remoteAddress } };
  expect(objectionToVisitor(visitor, false) === undefined).toBe(local);
  expect(objectionToVisitor(visitor, true)).toBeUndefined();
});
