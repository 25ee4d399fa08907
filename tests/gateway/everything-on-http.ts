/** server-everything on Streamable HTTP. Left to itself it would listen on every interface. */
import { Server, type AddressInfo } from 'node:net';

const listen: (this: Server, port: number, host: string, ready: () => void) => Server = Reflect.get(
  Server.prototype,
  'listen',
);
Server.prototype.listen = function (this: Server) {
  return listen.call(this, Number(process.env.PORT ?? 0), '127.0.0.1', () => {
    process.stderr.write(`127.0.0.1:${(this.address() as AddressInfo).port}\n`);
  });
};
console.log = () => undefined;
await import(
  import.meta.resolve('@modelcontextprotocol/server-everything/dist/transports/streamableHttp.js')
);
