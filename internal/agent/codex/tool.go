package codex

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"

	"planroom/internal/agent/terminal"
)

const (
	toolShell = "Bash"
	toolPatch = "apply_patch"
)

// patchInput replaces the input of apply_patch, which Codex sends as if it were a command.
type patchInput struct {
	Files []string `json:"files,omitempty"`
	Patch string   `json:"patch"`
}

func readTool(e *terminal.Event, remote bool) {
	if e.Tool != toolShell && e.Tool != toolPatch {
		var input any
		_ = json.Unmarshal(e.ToolInput, &input) // it is JSON, or absent
		e.Use = e.UseOf(input)
		return
	}
	// A permission request adds the model's reason to the input, so only this is the same in all events.
	var input struct{ Command string }
	_ = json.Unmarshal(e.ToolInput, &input) // without it there is only less to show
	e.Use = e.UseOf(input.Command)
	if e.Tool != toolPatch || input.Command == "" {
		return
	}
	e.ToolInput, _ = json.Marshal(patchInput{Patch: input.Command})
	if e.Kind == terminal.BeforeTool && !remote {
		e.Edits = patched(input.Command, e.Cwd)
	}
}

// locatePatch adds to a permission request the files that its patch would change. The
// request's own cwd is the project's, even for a patch that the model applies in another folder.
func locatePatch(c *terminal.Conversation) {
	e := &c.Event
	e.Edits = c.EditsOf(e.Use)
	var input patchInput
	if json.Unmarshal(e.ToolInput, &input) == nil && input.Patch != "" {
		input.Files = e.Edits
		e.ToolInput, _ = json.Marshal(input)
	}
}

var patchHeader = regexp.MustCompile(`^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)`)

// patched returns the paths that a patch names. Codex takes a header with spaces
// around it, so a line of context that looks like one counts too.
func patched(patch, cwd string) (paths []string) {
	for line := range strings.Lines(patch) {
		match := patchHeader.FindStringSubmatch(strings.TrimSpace(line))
		switch {
		case match == nil:
		case filepath.IsAbs(match[1]):
			paths = append(paths, match[1])
		default:
			paths = append(paths, cwd+string(filepath.Separator)+match[1]) // not Join, which would clean a link away
		}
	}
	return paths
}
