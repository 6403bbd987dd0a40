package history

import (
	"context"
	"slices"

	"planroom/internal/session"
	"planroom/internal/wire"
	"planroom/planmode"
)

// maxFiles is how many changed files a record names, and how many from outside any step.
const maxFiles = 500

// declared follows a worktree past the plan's end, since its last commit, or an undo's, may be made after that.
func (s *story) declared(setup planmode.Setup) {
	if s.workspace = setup.Workspace; !s.ended() || setup.Workspace.Worktree {
		s.Workspace = setup.Workspace
	}
}

func (s *story) accepted(p planmode.StepAccepted) {
	s.note(wire.RecordEntry{Deed: wire.Deed(planmode.ActionAccept), Step: p.Step, Subject: p.Title})
}

// paused notes a pause, with the findings that caused it if no person did.
func (s *story) paused(p planmode.Progress) {
	entry := wire.RecordEntry{Deed: wire.Paused}
	if n := p.DriftedStep; n >= 1 && n <= len(s.steps) {
		entry.Step, entry.Subject, entry.Note = n, s.steps[n-1].Title, s.steps[n-1].Findings()
	}
	s.note(entry)
}

func (s *story) reported(p planmode.EvidenceReported) {
	i := s.triedIndex(p.StepID)
	if p.PlanNumber != s.Plan || i < 0 {
		return
	}
	s.Check, s.totals[attemptKey{p.StepID, p.Attempt}] = p.OfPlan.Check, p.OfStep
	tried := &s.tried[i]
	for j := range tried.Attempts {
		if tried.Attempts[j].Number == p.Attempt {
			tried.Attempts[j].Evidence = p.Evidence
		}
	}
	if tried.Attempts[len(tried.Attempts)-1].Number != p.Attempt {
		return
	}
	tried.Evidence = p.OfStep
	if j := slices.IndexFunc(s.steps, func(step planmode.Step) bool { return step.ID == p.StepID }); j >= 0 {
		s.steps[j].Evidence = p.OfStep
	}
}

// gather adds what lies outside the plan's own stretch of the log: the stored diff,
// reports that came after the plan's end, and a workspace declared before its proposal.
func (s Service) gather(ctx context.Context, caller session.Caller, state planmode.State, story *story) error {
	diff, _, err := s.Sessions.Diff(ctx, caller, state.ID, session.DiffQuery{Plan: story.Plan})
	if err != nil {
		return err
	}
	story.Files, story.FilesOmitted = listed(diff.Files)
	story.Outside, story.OutsideOmitted = listed(diff.Outside)
	if diff.Attempts > 0 {
		if err := s.hearLateReports(ctx, caller, state, story); err != nil {
			return err
		}
		plan := planmode.Plan{Steps: story.steps, Evidence: planmode.Evidence{Diff: diff.Counts(), Doubts: diff.Doubts}}
		if !story.Partial {
			plan.Check = story.Check
		}
		story.Evidence = plan.Whole()
	}
	if story.Workspace.Folder == "" && state.Setup.Workspace.Folder != "" && story.begun() {
		return s.findWorkspace(ctx, state, story)
	}
	return nil
}

func listed(changes []planmode.FileChange) (files []planmode.ChangedFile, omitted int) {
	files = planmode.Listing(changes[:min(len(changes), maxFiles)])
	return files, len(changes) - len(files)
}

// hearLateReports reads past the plan's end, but only as far as the last report that is known to be there.
func (s Service) hearLateReports(ctx context.Context, caller session.Caller, state planmode.State, story *story) error {
	if !story.over {
		return nil
	}
	// stored holds the number of the last attempt that was reported, for each step that may lack one.
	stored := map[string]int{}
	for _, tried := range story.tried {
		if tried.Evidence != (planmode.Evidence{}) {
			continue
		}
		diff, _, err := s.Sessions.Diff(ctx, caller, state.ID, session.DiffQuery{Plan: story.Plan, StepID: tried.ID})
		// A step that was dropped, and never reported, is not found.
		if err != nil && planmode.CodeOf(err) != planmode.CodeNotFound {
			return err
		}
		stored[tried.ID] = diff.Attempts
	}
	heardAll := func() bool {
		return !slices.ContainsFunc(story.tried, func(t wire.RecordStep) bool { return lastReported(t) < stored[t.ID] })
	}
	return s.feed(ctx, state, story, story.event.Seq, heardAll)
}

// lastReported returns the number of the step's latest attempt that has evidence, or zero.
func lastReported(step wire.RecordStep) int {
	for _, attempt := range slices.Backward(step.Attempts) {
		if attempt.Evidence != (planmode.Evidence{}) {
			return attempt.Number
		}
	}
	return 0
}

// findWorkspace reads backwards from the plan's proposal to the setup that held then.
func (s Service) findWorkspace(ctx context.Context, state planmode.State, story *story) error {
	for before := story.Timeline[0].Seq; story.cost < storyBudget; {
		events, more, err := s.Sessions.Events(ctx, state.ID, session.Page{Before: before, Limit: eventPage})
		if err != nil {
			return err
		}
		for _, e := range slices.Backward(events) {
			if e.Name == planmode.EventSetupDeclared {
				return wire.WithPayload(e, func(setup planmode.Setup) { story.Workspace = setup.Workspace })
			}
			before, story.cost = e.Seq, story.cost+costOf(e)
		}
		if !more {
			break
		}
	}
	return nil
}
