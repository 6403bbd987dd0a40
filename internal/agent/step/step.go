package step

import (
	"context"
	"errors"
	"io"
	"time"

	"planroom/internal/agent/client"
	"planroom/internal/agent/shell"
	"planroom/internal/agent/show"
	"planroom/internal/agent/workspace"
	"planroom/planmode"
)

// Tracker follows the steps that one agent runs in one folder. It is safe for
// concurrent use on different sessions.
type Tracker struct {
	// Folder is the absolute path of the workspace.
	Folder string
	// Store holds the snapshots, and what the tracker keeps beside them.
	Store workspace.Store
	// NoDiff takes no snapshots, and sends no files.
	NoDiff bool
	// NoFiles keeps the diffs, but attaches no files to a plan.
	NoFiles bool

	// Worktrees, if set, gives each of a runner's sessions a folder in place of Folder.
	// WorktreeSetup, if set, is a command to run in each before the agent starts.
	Worktrees     *workspace.Worktrees
	WorktreeSetup string

	// Check, if set, runs before a plan's first step and after each.
	Check        string
	CheckTimeout time.Duration
	// Confine, if set, runs a check in the sandbox of the session's own commands.
	Confine Confiner

	// Runner is the id of the runner that sees each attempt from Begin to End in
	// this process. It is empty in a hook, which takes no check from an approval.
	Runner string
	// Run tells this process from the runner's earlier ones.
	Run string
	// Leaving says that the runner will not be back, so that nobody should ask it to undo or redo a step.
	Leaving bool
	// Answers says that the agent listens for reviewers' questions while its plan is in review.
	Answers bool
	// Ungated says that Planroom has no hold on the agent's tools, which people are then told.
	Ungated bool

	// These are set by For. own is the session's worktree, and misplaced says why this runner must not work on the session.
	own       *workspace.Worktree
	misplaced error
}

// Confiner runs a script for a session, as [shell.Script.Run] does.
type Confiner func(ctx context.Context, session string, at workspace.Site, script shell.Script, out io.Writer) error

// Session is an agent's hold on a session: the client through which it reports, and its leave to run commands.
type Session struct {
	client.Session
	// Leased runs commands for as long as the agent may, and the attempt lasts.
	Leased func(context.Context, func(context.Context) error) error
}

// Attempt names one run of a step.
type Attempt struct {
	Plan   int    `json:"plan,omitempty"`
	StepID string `json:"step_id,omitempty"`
	// Number is the step's, and Attempt counts its runs.
	Number  int `json:"number"`
	Attempt int `json:"attempt"`
}

// Is reports whether this is the latest attempt at a step.
func (a Attempt) Is(step planmode.Step) bool {
	return a.Number == step.Number && a.Attempt == step.Attempt
}

// Begin makes ready for a step that has just been handed over, before any of its
// work. After an error the work must not start.
func (t *Tracker) Begin(ctx context.Context, s Session, step planmode.Step) (Attempt, error) {
	if err := t.unusable(); err != nil {
		return Attempt{}, err
	}
	if err := t.Recover(ctx, s); err != nil {
		return Attempt{}, err
	}
	plan, err := planOf(ctx, s)
	if err != nil {
		return Attempt{}, err
	}
	a := Attempt{Plan: plan.Number, StepID: step.ID, Number: step.Number, Attempt: step.Attempt}
	open := t.recordOpen(s.ID(), a)
	if open.Before, open.Untracked, err = t.observe(ctx, s, a.Plan, writer{}); err != nil {
		return a, err
	}
	ran, err := t.checkBefore(ctx, s, a, t.checks(plan))
	if err == nil && ran {
		open.Before, open.Untracked, err = t.observe(ctx, s, a.Plan, writer{check: true})
	}
	if err != nil {
		return a, err
	}
	t.folder(s.ID()).save(a.file(), open)
	return a, nil
}

// End reports what an attempt changed and how its checks went, and finishes the
// step. After an error the step may still be running, and is left to Recover.
func (t *Tracker) End(ctx context.Context, s Session, a Attempt, outcome Outcome) error {
	report, err := t.takeDiff(ctx, s.ID(), a, time.Time{})
	if err != nil {
		return err
	}
	status, summary := outcome.judge()
	if status == "" {
		return errors.Join(t.send(ctx, s, a, report), s.Interrupt(ctx, planmode.Step{Number: a.Number, Attempt: a.Attempt}))
	}
	plan, err := planOf(ctx, s)
	if err != nil {
		return err
	}
	if commands := t.checks(plan); len(commands) > 0 {
		var failure string
		if report.Check, failure, err = t.checkAfter(ctx, s, a, commands); err != nil {
			return err
		}
		status, summary = judgeCheck(status, summary, failure)
		if _, _, err := t.observe(ctx, s, a.Plan, writer{check: true}); err != nil {
			return err
		}
	} else if err := t.declare(ctx, s); err != nil {
		return err
	}
	if err := t.send(ctx, s, a, report); err != nil {
		return err
	}
	_, err = s.Open(ctx, planmode.CallFinishStep, client.NewID("finish"), planmode.FinishArguments{
		Step: a.Number, Attempt: &a.Attempt, Status: status, Summary: show.Abridge(summary, planmode.MaxSummary),
	})
	if planmode.CodeOf(err) == planmode.CodeWrongState {
		return nil // a person ended it first
	}
	return err
}

// Recover reports the session's attempts that began and were never reported.
// None of them may still be at work.
func (t *Tracker) Recover(ctx context.Context, s Session) error {
	if t.misplaced != nil {
		return nil // a runner with the right flags will
	}
	f := t.peek(s.ID())
	for _, open := range f.attempts() {
		report, err := t.takeDiff(ctx, s.ID(), open.Attempt, f.touched(open.Attempt))
		if err != nil {
			return err
		}
		if err := t.send(ctx, s, open.Attempt, report); err != nil {
			return err
		}
	}
	return nil
}

// planOf returns the plan that a step was handed over from, unless the log has lost it since. It may lack its text and steps.
func planOf(ctx context.Context, s Session) (*planmode.Plan, error) {
	state, err := s.Brief(ctx)
	if err == nil && state.Plan == nil {
		err = planmode.Refuse(planmode.CodeWrongState, "The session no longer has the plan that this step belongs to.")
	}
	return state.Plan, err
}
