import { wsconnect } from '@nats-io/nats-core';

const connection = await wsconnect({ servers: process.argv[2] });
connection.subscribe('echo', {
  callback(_error, message) {
    message.respond(JSON.stringify({ result: message.json<{ prompt: string }>().prompt }));
  },
});
await connection.flush();
console.log('subscribed');
