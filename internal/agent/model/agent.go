package model

import (
	"context"
	"fmt"
	"path/filepath"

	"planroom/internal/agent/llm"
	"planroom/internal/agent/runner"
	"planroom/internal/agent/sandbox"
)

// Agent implements [runner.Agent].
type Agent struct {
	Provider llm.Provider
	// Hidden are folders that no tool may read, even inside the workspace.
	Hidden []string
	// Sandbox confines commands, once it is moved to a session's folder. If it is nil,
	// NoSandbox says why, and each command waits for a person while planning.
	Sandbox   *sandbox.Sandbox
	NoSandbox string
	// StateDir holds a folder for each session, with its plan file and scratch
	// folder. It is absolute, and outside the workspace. See [Agent.Sweep].
	StateDir string
	// PlanPrompt, if set, is the text that replaces the planning prompt.
	PlanPrompt string
}

// Turn lets the model answer what people wrote, and sees an approved plan to its end.
func (a Agent) Turn(ctx context.Context, t *runner.Turn) error {
	if !filepath.IsLocal(t.State.ID) {
		return fmt.Errorf("the session's id, %q, cannot name a folder", t.State.ID)
	}
	prompts, err := newPrompts()
	if err != nil {
		return err
	}
	s := &session{agent: a, turn: t, prompts: prompts, dealt: t.State.Turn.Message}
	// A message that the model has not heard opens another turn, however this one ends.
	defer func() { t.State.Turn.Message = s.dealt }()

	if s.guide, err = readGuide(t.Site().Folder, a.Hidden...); err != nil {
		return err
	}
	if s.conversation, err = rebuild(ctx, t, t.State.Seq); err != nil {
		return err
	}
	s.news.read = s.conversation.heard
	return s.run(ctx)
}
