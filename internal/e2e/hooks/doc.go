// Package hooks tests `planroom hook` as real processes, against a real server. The events are
// scripted, in the shapes that Claude Code and Codex send. Package programs runs those programs
// themselves.
package hooks
