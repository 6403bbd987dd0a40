package model

import (
	"context"
	"io"
	"path/filepath"

	"planroom/internal/agent/sandbox"
	"planroom/internal/agent/shell"
	"planroom/internal/agent/workspace"
)

// Confine runs a check as the commands of a step are run. A check runs what the
// model wrote, so it must reach no further than the model can. It needs a Sandbox.
func (a Agent) Confine(ctx context.Context, session string, at workspace.Site, script shell.Script, out io.Writer) error {
	return a.sandboxAt(at).Run(ctx, sandbox.Working, a.scratch(session), script, out)
}

// sandboxAt returns nil if there is no sandbox.
func (a Agent) sandboxAt(at workspace.Site) *sandbox.Sandbox {
	if a.Sandbox == nil {
		return nil
	}
	return a.Sandbox.In(at.Folder, at.ReadOnly...)
}

func (a Agent) scratch(session string) string { return filepath.Join(a.StateDir, session, "scratch") }
