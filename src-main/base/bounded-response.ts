import { Refusal } from './refusal.ts';

/** The same response, whose body fails once it passes `maxBytes`. `explain` words any other failure. */
export function boundedResponse(
  response: Response,
  maxBytes: number,
  explain = (error: unknown): unknown => error,
): Response {
  const reader = response.body?.getReader() as ReadableStreamDefaultReader<Uint8Array> | undefined;
  if (!reader) return response;
  let bytes = 0;
  const body = new ReadableStream<Uint8Array>({
    cancel: () => reader.cancel(),
    async pull(stream): Promise<void> {
      const { value } = await reader.read().catch((error: unknown) => {
        throw explain(error);
      });
      bytes += value?.length ?? 0;
      if (bytes > maxBytes) {
        await reader.cancel();
        const { host } = new URL(response.url);
        throw new Refusal('saturated', `${host} sent more than the limit of ${maxBytes} bytes.`);
      }
      if (value) stream.enqueue(value);
      else stream.close();
    },
  });
  return new Response(body, response);
}
