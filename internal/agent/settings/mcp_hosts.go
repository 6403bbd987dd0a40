package settings

import (
	"os"
	"path/filepath"
)

// MCPHost is a program that starts MCP servers.
type MCPHost struct {
	// Name is for the command line, and Title for people.
	Name, Title string
	// Workspace, if set, is what the host replaces with its open folder. Other hosts start a server there.
	Workspace string
	// Expands says that the host replaces ${…} in a server's arguments.
	Expands bool
	// ProjectHint says what a person must do before a project's server starts.
	ProjectHint string

	format mcpFormat
	// defaults go into a new entry.
	defaults entry
	// project is a path in the project's folder.
	project string
	// The user's file is userFile in the folder that userVariable names, or else userFolder under userRoot.
	userRoot                           func() (string, error)
	userVariable, userFolder, userFile string
}

// MCPHosts returns those that Planroom can be added to. Cursor and VS Code have not been run: their
// entries follow published descriptions of their files.
func MCPHosts() []MCPHost {
	stdio := entry{"type": "stdio"}
	return []MCPHost{
		{
			Name: "claude", Title: "Claude Code", Expands: true, ProjectHint: "It will ask you whether to use the server.",
			format: jsonServers{key: "mcpServers"}, defaults: stdio, project: ".mcp.json",
			userRoot: os.UserHomeDir, userVariable: "CLAUDE_CONFIG_DIR", userFile: ".claude.json",
		},
		{
			Name: "codex", Title: "Codex", ProjectHint: "It reads that file only in a project that you trust.",
			format: tomlServers{}, project: ".codex/config.toml",
			defaults: entry{
				// Or Codex would start without a server that is slow or missing, and nothing would be reviewed.
				"required": true,
				// Codex passes on few variables. These go by name, since a proxy's address can hold a password.
				"env_vars": []any{"HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "https_proxy", "http_proxy", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR"},
			},
			userRoot: os.UserHomeDir, userVariable: "CODEX_HOME", userFolder: ".codex", userFile: "config.toml",
		},
		{
			Name: "cursor", Title: "Cursor", Workspace: "${workspaceFolder}", Expands: true, ProjectHint: "See that the server is switched on in its settings.",
			format: jsonServers{key: "mcpServers", comments: true}, defaults: stdio, project: ".cursor/mcp.json",
			userRoot: os.UserHomeDir, userFolder: ".cursor", userFile: "mcp.json",
		},
		{
			Name: "vscode", Title: "VS Code", Workspace: "${workspaceFolder}", Expands: true, ProjectHint: "It may ask you whether to trust the server.",
			format: jsonServers{key: "servers", comments: true}, defaults: stdio, project: ".vscode/mcp.json",
			userRoot: os.UserConfigDir, userFolder: "Code/User", userFile: "mcp.json",
		},
	}
}

// Path returns the file that lists the host's servers: the user's, or else that of the project in the current folder.
func (h MCPHost) Path(user bool) (string, error) {
	if !user {
		return filepath.Abs(h.project)
	}
	return userPath(h.Title, h.userVariable, h.userRoot, h.userFolder, h.userFile)
}
