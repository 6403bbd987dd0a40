package history

import (
	"cmp"
	"slices"
	"time"

	"planroom/internal/wire"
	"planroom/planmode"
)

type attemptKey struct {
	stepID string
	number int
}

func (s *story) undoAsked(u planmode.Undo) {
	s.note(wire.RecordEntry{Deed: wire.AskedUndo, Step: u.Step, Subject: u.Title, Undo: &u})
}

// undoMoved brings the request's entry up to date, and marks the attempts whose files were touched.
func (s *story) undoMoved(u planmode.Undo) {
	if i := slices.IndexFunc(s.Timeline, func(e wire.RecordEntry) bool { return e.Seq == u.Asked.Seq }); i >= 0 {
		s.Timeline[i].Undo = &u
	}
	i := s.triedIndex(u.StepID)
	if i < 0 {
		return
	}
	for j := range s.tried[i].Attempts {
		switch attempt := &s.tried[i].Attempts[j]; {
		case attempt.Number < u.First || attempt.Number > u.Last:
		case u.Status == planmode.UndoDone:
			attempt.UndoneBy, attempt.PartlyUndone = u.By, false
		case u.Partial:
			attempt.PartlyUndone = true
		}
	}
}

// undone makes the step pending itself, since no progress is announced for a cancelled plan.
func (s *story) undone(p planmode.StepUndone) {
	s.undoMoved(p.Undo)
	s.Check, s.Status = p.OfPlan.Check, wire.Standing(p.PlanStatus)
	if p.PlanStatus == planmode.PlanRunning {
		s.resume()
	}
	if i := slices.IndexFunc(s.steps, func(step planmode.Step) bool { return step.ID == p.StepID }); i >= 0 {
		s.steps[i] = planmode.Step{ID: p.StepID, Number: s.steps[i].Number, Title: s.steps[i].Title, Status: planmode.StepPending}
	}
	if i := s.triedIndex(p.StepID); i >= 0 {
		tried := &s.tried[i]
		tried.Status, tried.AcceptedBy, tried.Evidence = planmode.StepPending, planmode.Actor{}, s.standingTotal(*tried)
	}
}

// standingTotal returns what a step came to after its last attempt that has not been undone.
func (s *story) standingTotal(step wire.RecordStep) planmode.Evidence {
	for _, attempt := range slices.Backward(step.Attempts) {
		if attempt.UndoneBy.ID == "" {
			return s.totals[attemptKey{step.ID, attempt.Number}]
		}
	}
	return planmode.Evidence{}
}

func (s *story) reopened(p planmode.StepReopened) {
	s.note(wire.RecordEntry{Deed: wire.AskedRedo, Step: p.Step, Subject: p.Title, Note: p.Feedback})
	s.resume()
}

// resume takes back the end of a plan that had completed.
func (s *story) resume() {
	s.EndedAt, s.Workspace = time.Time{}, cmp.Or(s.workspace, s.Workspace)
}
