"""The tools that a model calls, defined once for the MCP server and for programs that use an LLM SDK."""
