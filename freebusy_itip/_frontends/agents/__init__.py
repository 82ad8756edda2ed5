"""The ways in for agents: one table of tools, served by MCP and to Hermes, and A2A for other people's."""
