/**
 * An ACP agent or MCP server that answers each method with the text that the file $1 has for it.
 * It notes what it is asked in `$1.asked`.
 */
import { appendFileSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [, , file = ''] = process.argv;
const answers = JSON.parse(readFileSync(file, 'utf8')) as Record<string, string>;

for await (const line of createInterface(process.stdin)) {
  appendFileSync(`${file}.asked`, `${line}\n`);
  const { id, method } = JSON.parse(line) as { id?: unknown; method: string };
  if (id === undefined) continue;
  console.log(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${answers[method] ?? '{}'}}`);
}
