import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { messageOf } from '../../base/refusal.ts';
import type { Launch } from '../../sessions/driver.ts';

export interface ToolListing {
  readonly name: string;
  readonly description?: string;
  readonly inputSchema: object;
}

export interface ToolAnswer {
  readonly text: string;
  readonly failed: boolean;
}

/** The tools on Flotilla's `/mcp`, reached as any other agent reaches them. */
export class Toolbox {
  readonly #client = new Client(
    { name: 'flotilla-model-agent', version: '1' },
    { versionNegotiation: { mode: 'auto' } },
  );

  async connect({ url, token }: NonNullable<Launch['tools']>, signal: AbortSignal): Promise<void> {
    const requestInit = { headers: { authorization: `Bearer ${token}` } };
    const transport = new StreamableHTTPClientTransport(new URL(url), { requestInit });
    await this.#client.connect(transport, { signal });
  }

  async list(signal: AbortSignal): Promise<ToolListing[]> {
    return (await this.#client.listTools(undefined, { signal })).tools;
  }

  /** Never rejects: a failure is something for the model to read. */
  async call(name: string, input: unknown, signal: AbortSignal): Promise<ToolAnswer> {
    try {
      const { content, isError = false } = await this.#client.callTool(
        { name, arguments: input as Record<string, unknown> },
        // Asking for progress is what lets a call outlast the client's timeout.
        { signal, onprogress: () => undefined, resetTimeoutOnProgress: true },
      );
      const texts = content.map((part) => (part.type === 'text' ? part.text : `[${part.type}]`));
      return { text: texts.join('\n'), failed: isError };
    } catch (error) {
      return { text: messageOf(error), failed: true };
    }
  }

  close(): Promise<void> {
    return this.#client.close();
  }
}
