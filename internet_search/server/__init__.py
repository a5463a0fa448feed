"""The MCP server: the only code that uses the MCP SDK."""
