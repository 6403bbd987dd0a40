// Package cli is the command line: commands, flags and wiring. Each command has a file, and so does
// each group of flags that several commands share. help.go lays out their help.
//
// It also chooses where files go. On Linux, unless an XDG variable moves them:
//
//	~/.local/share/planroom             the embedded store, and the token of up's runner
//	~/.local/state/planroom/worktrees   sessions' worktrees
//	~/.config/planroom/credentials      saved agent tokens
//	~/.config/planroom/claude, codex    the state of each conversation with hooks
//	~/.config/planroom/mcp              what an MCP host's model has asked and heard
//	~/.cache/planroom/snapshots         snapshots of workspaces, and what undos replaced
//	~/.cache/planroom/model             a model's plan files and scratch folders
//	~/.cache/planroom/scratch           Runbook's scratch folders
//	~/.cache/planroom/example           the example's scratch repository
//
// On macOS, ~/Library/Application Support stands for ~/.local/share and ~/.config, and
// ~/Library/Caches for ~/.cache.
package cli
