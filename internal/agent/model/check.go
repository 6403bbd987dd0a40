package model

import (
	"context"
	"io"
	"path/filepath"

	"planroom/internal/agent/sandbox"
	"planroom/internal/agent/shell"
)

// Confine runs a check as the commands of a step are run. A check runs what the
// model wrote, so it must reach no further than the model can. It needs a Sandbox.
func (a Agent) Confine(ctx context.Context, session string, script shell.Script, out io.Writer) error {
	return a.Sandbox.Run(ctx, sandbox.Working, a.scratch(session), script, out)
}

func (a Agent) scratch(session string) string { return filepath.Join(a.StateDir, session, "scratch") }
