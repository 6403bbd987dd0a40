package step

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"planroom/internal/agent/client"
	"planroom/internal/agent/show"
	"planroom/internal/agent/workspace"
	"planroom/internal/wire"
	"planroom/planmode"
)

// SetupTool is the name under which people see a worktree being set up.
const SetupTool = "Worktree set-up"

// setupReportTime is how long people may still be told how a set-up ended, once it has been stopped.
const setupReportTime = 2 * time.Second

// For returns the tracker of a session that a runner has claimed. A session stays where it
// began: moving it between a worktree and the checkout would leave its steps' work behind.
func (t Tracker) For(state wire.Session) *Tracker {
	switch began := state.Workspace; {
	case t.misplaced != nil:
	case t.Worktrees == nil && began.Worktree:
		t.misplaced = errors.New("this session works in a worktree of its own; start the runner with --worktree to go on with it")
	case t.Worktrees == nil:
	case began.Folder != "" && !began.Worktree:
		t.misplaced = errors.New("this session began in the checkout itself; start a new session, or the runner without --worktree")
	default:
		if t.own, t.misplaced = t.Worktrees.Of(state.ID); t.misplaced == nil {
			t.Folder = t.own.Site().Folder
		}
	}
	return &t
}

// InScratch returns the tracker for a session that works on a copy of files, kept in dir.
func (t Tracker) InScratch(ctx context.Context, dir string, files fs.FS, session string) Tracker {
	var err error
	if t.Worktrees, t.Folder, err = workspace.Scratch(ctx, dir, files, session); err != nil {
		t.misplaced = fmt.Errorf("the scratch repository cannot be made: %w", err)
	}
	t.WorktreeSetup = ""
	return t
}

// Site returns where the session works, once [Tracker.Prepare] has succeeded.
func (t *Tracker) Site() workspace.Site {
	if t.own != nil {
		return t.own.Site()
	}
	return workspace.Site{Folder: t.Folder}
}

// unusable says why the session's folder cannot be worked in, or returns nil.
func (t *Tracker) unusable() error {
	if t.own != nil {
		return t.own.Verify()
	}
	return t.misplaced
}

// Prepare makes and sets up the session's worktree, if it is to have one and that
// has not been done. After an error the agent must not start.
func (t *Tracker) Prepare(ctx context.Context, s Session, state wire.Session) error {
	if t.own == nil || t.own.Ready {
		return t.unusable()
	}
	// One that was declared has been made before. A new one would lack its work.
	if !state.Workspace.Worktree {
		if err := t.own.Make(ctx, t.Runner, state.Title); err != nil {
			return fmt.Errorf("the session's worktree cannot be made: %w", err)
		}
	}
	if err := t.own.Verify(); err != nil {
		return err
	}
	if err := t.declare(ctx, s); err != nil {
		return err
	}
	if err := t.setUp(ctx, s); err != nil {
		return err
	}
	if err := t.own.MarkReady(); err != nil {
		return err
	}
	// Only now is the first snapshot taken, so what the set-up wrote is in no diff.
	return t.Follow(ctx, s, state)
}

// setUp runs the set-up command, and shows it as the use of a tool. It needs no
// sandbox, since the runner's owner chose it and no agent has been in the worktree yet.
func (t *Tracker) setUp(ctx context.Context, s Session) error {
	if t.WorktreeSetup == "" {
		return nil
	}
	input := show.Fields(map[string]any{"command": t.WorktreeSetup}, show.Clip, show.MaxOutput)
	use := planmode.ToolUse{ID: client.NewID("setup"), Tool: SetupTool, Input: input}
	if err := s.Post(ctx, planmode.EventToolStarted, use); err != nil {
		return err
	}
	var end tail
	failure := s.Leased(ctx, func(ctx context.Context) error { return unconfined(t.script(t.WorktreeSetup)).Run(ctx, &end) })
	use.Input, use.Output, use.Failed = nil, end.String(), failure != nil

	told := ctx
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		told, cancel = context.WithTimeout(context.WithoutCancel(ctx), setupReportTime)
		defer cancel()
	}
	if err := s.Post(told, planmode.EventToolCompleted, use); err != nil || failure == nil {
		return err
	}
	return fmt.Errorf("the worktree's set-up failed (%w), so the agent has not started; your next message or verdict tries again", failure)
}

func (t *Tracker) describe(ctx context.Context) planmode.Workspace {
	if t.own != nil {
		return t.own.Describe(ctx)
	}
	return workspace.Describe(ctx, t.Folder)
}

// worktrees returns those that the runner has made, by their sessions' ids.
func (t *Tracker) worktrees() map[string]*workspace.Worktree {
	if t.Worktrees == nil {
		return nil
	}
	return t.Worktrees.Sessions(t.Runner)
}
