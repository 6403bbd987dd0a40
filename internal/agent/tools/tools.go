package tools

import (
	"context"
	"encoding/json"
	"io"

	"planroom/internal/agent/sandbox"
)

// Effect is the most that a tool can do.
type Effect int

// The effects.
const (
	Reads Effect = iota + 1
	Writes
	Runs
)

// Env is where one call happens.
type Env struct {
	Workspace string
	// Hidden names folders that the file tools refuse, besides the sandbox's.
	Hidden []string
	// ReadOnly names files of the workspace that the file tools do not change.
	ReadOnly []string
	// PlanFile is the absolute path of the one file outside the workspace that
	// may be read and written, if there is one.
	PlanFile string

	// Sandbox confines commands under Policy. If it is nil, nothing does.
	Sandbox *sandbox.Sandbox
	Policy  sandbox.Policy
	// Scratch is a folder that sandboxed commands may always write to.
	Scratch string
	// Output, if set, gets all that a command prints, as it is printed.
	Output io.Writer
}

// Action is a call that is ready to run.
type Action struct {
	// Path and Diff describe a write. PlanFile says that it is to the plan file.
	Path, Diff string
	PlanFile   bool
	// Command and TimeoutSeconds describe a command.
	Command        string
	TimeoutSeconds int
	// Run does exactly what is described, or fails. Its result and its error
	// are bounded, and written for the model.
	Run func(context.Context) (string, error)
}

// Tool is one thing that a model can call.
type Tool struct {
	Name, Description string
	// Schema is the JSON Schema of the input.
	Schema json.RawMessage
	Effect Effect

	prepare func(Env, json.RawMessage) (Action, error)
}

// All returns every tool.
func All() []Tool {
	return []Tool{readFile(), glob(), grep(), writeFile(), editFile(), bash()}
}

// Prepare checks a call and works out what it would do. It changes nothing.
// The error tells the model what to do differently.
func (t Tool) Prepare(env Env, input json.RawMessage) (Action, error) {
	return t.prepare(env, input)
}
