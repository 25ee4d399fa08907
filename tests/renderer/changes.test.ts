import { Readable } from 'node:stream';
import { expect, it, vi } from 'vitest';
import { Changes } from '../../src-renderer/data/changes.ts';
import { oneAtATime } from '../../src-renderer/data/one-at-a-time.ts';

it('tells every watcher when the stream opens, and then only of its own topic', async () => {
  const changes = new Changes();
  const [lobby, keys, gone] = [vi.fn(), vi.fn(), vi.fn()];
  changes.watch('lobby', lobby);
  changes.watch('keys', keys);
  changes.watch('lobby', gone)();

  await changes.follow(Readable.from([[], ['lobby', 'status'], ['lobby']]));
  expect([lobby, keys, gone].map(({ mock }) => mock.calls.length)).toEqual([3, 1, 0]);
});

it('turns the requests made during a read into one more read after it', async () => {
  const reads: (() => void)[] = [];
  const request = oneAtATime(() => new Promise((finish) => reads.push(finish)));
  const finish = async (index: number) => {
    reads[index]?.();
    await new Promise(setImmediate);
  };

  request();
  request();
  request();
  expect(reads).toHaveLength(1);
  await finish(0);
  await finish(1);
  expect(reads).toHaveLength(2);
  request();
  expect(reads).toHaveLength(3);
});
