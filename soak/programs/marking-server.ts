// An MCP server on stdio, whose one tool leaves a mark on disk.
import { appendFileSync } from 'node:fs';
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

serveStdio(() => {
  const server = new McpServer({ name: 'marker', version: '1' });
  server.registerTool('mark', { inputSchema: z.object({ file: z.string() }) }, ({ file }) => {
    appendFileSync(file, '\n');
    return { content: [], structuredContent: { marked: file } };
  });
  return server;
});
