// Package mcp tests `planroom mcp` as a real process, against a real server. The MCP SDK's client
// plays the host.
package mcp
