package session

import (
	"cmp"
	"context"
	"slices"

	"planroom/internal/filediff"
	"planroom/planmode"
)

// DiffQuery picks a diff. Its zero value picks that of the whole latest plan.
type DiffQuery struct {
	Plan int
	// Step is a number in the plan's last revision. StepID also reaches a step that a revision dropped.
	Step   int
	StepID string
	// Attempt picks one of the step's attempts, in place of all of them together.
	Attempt int
}

// Diff returns a diff, and the query with its plan and step filled in. Untracked
// is set whenever an attempt has ended of which the diff has no account.
// Unplanned files come first.
func (s *Service) Diff(ctx context.Context, caller Caller, id string, q DiffQuery) (planmode.Diff, DiffQuery, error) {
	state, err := s.Get(ctx, caller, id)
	if err != nil {
		return planmode.Diff{}, q, err
	}
	plan, err := s.Plan(ctx, state, q.Plan)
	if err != nil {
		return planmode.Diff{}, q, err
	}
	q.Plan = plan.Number
	var step planmode.Step
	if i := slices.IndexFunc(plan.Steps, func(s planmode.Step) bool { return s.ID == q.StepID || q.StepID == "" && s.Number == q.Step }); i >= 0 {
		step = plan.Steps[i]
		q.Step, q.StepID = step.Number, step.ID
	} else if q.StepID == "" && (q.Step != 0 || q.Attempt != 0) {
		return planmode.Diff{}, q, planmode.Refuse(planmode.CodeNotFound, "Plan %d has no such step. Its steps are numbered from 1 to %d.", q.Plan, len(plan.Steps))
	}

	key := planmode.DiffKey(q.Plan, q.StepID, q.Attempt)
	_, past, err := s.read(ctx, caller, id, planmode.Needs{Diffs: []string{key}})
	if err != nil {
		return planmode.Diff{}, q, err
	}
	diff, stored := past.Diffs[key]
	switch {
	case !stored && q.StepID != "" && step.ID == "":
		return diff, q, planmode.Refuse(planmode.CodeNotFound, "Plan %d has no such step.", q.Plan)
	case diff.Attempts == 0:
		diff.Untracked = "no diff has been reported"
	case q.StepID == "":
		diff.Untracked = cmp.Or(diff.Untracked, plan.Whole().Untracked)
	case q.Attempt == 0 && step.Ended.Seq != 0 && step.Attempt > diff.Attempts:
		diff.Untracked = cmp.Or(diff.Untracked, "its agent has sent no diff for the last attempt")
	}
	slices.SortStableFunc(diff.Files, func(a, b planmode.FileChange) int { return prominence(b) - prominence(a) })
	return diff, q, nil
}

// RunDiff returns what a run of the latest plan changed, which is what undoing it would take back.
// That is less than its step's diff if the step had run before, with another in between.
func (s *Service) RunDiff(ctx context.Context, caller Caller, state planmode.State, run planmode.Run) (planmode.Diff, error) {
	var sum planmode.Diff
	for attempt := run.First; attempt <= run.Last; attempt++ {
		diff, _, err := s.Diff(ctx, caller, state.ID, DiffQuery{Plan: state.Plan.Number, StepID: run.StepID, Attempt: attempt})
		if err != nil {
			return sum, err
		}
		sum.Files, sum.Doubts = filediff.Combine(sum.Files, diff.Files), sum.With(diff.Doubts)
	}
	return sum, nil
}

func prominence(f planmode.FileChange) int {
	if f.Named == planmode.NotNamed {
		return 1
	}
	return 0
}

// Plan returns one of a session's plans, and the latest for zero. Of an earlier
// plan it gives only the number, and the steps as they were last reviewed.
func (s *Service) Plan(ctx context.Context, state planmode.State, number int) (*planmode.Plan, error) {
	if state.Plan != nil && (number == 0 || number == state.Plan.Number) {
		return state.Plan, nil
	}
	revisions, err := s.Revisions(ctx, state, number)
	if planmode.CodeOf(err) == planmode.CodeNotFound {
		return nil, planmode.Refuse(planmode.CodeNotFound, "This session has no such plan, and so no diff.")
	}
	if err != nil {
		return nil, err
	}
	last, err := revisions.Fact(ctx, revisions.Latest)
	return &planmode.Plan{Number: number, Steps: last.Steps}, err
}
