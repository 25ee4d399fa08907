export interface McpSetup {
  /** A command for a terminal. */
  readonly claude: string;
  /** A table for the end of `~/.codex/config.toml`: Codex's command cannot store a header. */
  readonly codex: string;
  /** A command for a terminal. */
  readonly gemini: string;
}

/** The user's scope keeps the key out of a project's files, which may be committed. */
export function mcpSetup(url: string, key: string): McpSetup {
  const add = `mcp add --scope user --transport http flotilla "${url}" --header "Authorization: Bearer ${key}"`;
  return {
    claude: `claude ${add}`,
    codex: `[mcp_servers.flotilla]\nurl = "${url}"\nhttp_headers = { Authorization = "Bearer ${key}" }`,
    gemini: `gemini ${add}`,
  };
}
