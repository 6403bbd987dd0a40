package planmode

import (
	"cmp"
	"fmt"
	"slices"
)

// ReportEvidence is a runner's account of an attempt, or with no StepID only of
// changes outside any step. It comes before finish_step, or whenever it can for
// an attempt that ended some other way. An attempt is reported once.
//
// It is a request of its own, and not part of finish_step, because the plan_progress
// that ends a step also ends the runner's work on it, and because a cancelled attempt
// has no finish_step.
type ReportEvidence struct {
	// ID makes a retry harmless.
	ID string `json:"id"`
	// PlanNumber may be that of the next plan, for what changed while it was written.
	PlanNumber int    `json:"plan_number"`
	StepID     string `json:"step_id,omitempty"`
	Attempt    int    `json:"attempt,omitempty"`
	// Files is ignored if Untracked is given. Named is for the server to fill in.
	Files   []FileChange  `json:"files,omitempty"`
	Outside []ChangedFile `json:"outside,omitempty"`
	Doubts
	Check *Check `json:"check,omitempty"`
}

// EvidenceReported gives the counts of one attempt, and what they bring its step and its plan to.
type EvidenceReported struct {
	PlanNumber int    `json:"plan_number"`
	StepID     string `json:"step_id"`
	// Step is the step's number, or zero if the plan no longer has it.
	Step    int `json:"step,omitempty"`
	Attempt int `json:"attempt"`
	Evidence
	OfStep Evidence `json:"of_step"`
	OfPlan Evidence `json:"of_plan"`
}

// OutsideChanged counts the files that have changed outside any step of a plan.
type OutsideChanged struct {
	PlanNumber int `json:"plan_number"`
	// Files have changed since the last report, and Total since planning began.
	Files int `json:"files"`
	Total int `json:"total"`
}

// ChangedOutside returns how many files have changed outside any step of the latest plan.
func (s State) ChangedOutside() int {
	if s.Plan == nil || s.Plan.Number != s.Outside.PlanNumber {
		return 0
	}
	return s.Outside.Total
}

// DiffKey names a [Diff] in the [History]: that of a plan, of one of its steps
// if stepID is given, or of one attempt if that is given too.
func DiffKey(plan int, stepID string, attempt int) string {
	return fmt.Sprintf("%d/%d/%s", plan, attempt, stepID)
}

// betweenKey names the changes outside any step since a plan's last attempt.
// The next attempt takes them over, to be shown beside its own.
func betweenKey(plan int) string { return fmt.Sprintf("%d/between", plan) }

// Needs implements [Command].
func (c ReportEvidence) Needs() Needs {
	return Needs{
		Keys:  []string{activityKey(c.ID)},
		Diffs: []string{DiffKey(c.PlanNumber, "", 0), DiffKey(c.PlanNumber, c.StepID, 0), betweenKey(c.PlanNumber)},
	}
}

func (c ReportEvidence) decide(d *decision) error {
	if err := cmp.Or(d.asAgent("report evidence"), c.check()); err != nil {
		return err
	}
	if _, seen := d.sent(activityKey(c.ID)); seen {
		return nil
	}
	step, err := c.subject(d.State.Plan)
	if err != nil {
		return err
	}
	if c.StepID != "" && d.diff(DiffKey(c.PlanNumber, c.StepID, 0)).Attempts >= c.Attempt {
		return nil
	}
	if len(c.Outside) > 0 {
		d.addOutside(c)
	}
	if c.StepID != "" {
		d.addAttempt(c, step)
	}
	return nil
}

// subject returns the step that the report is about. That is zero if a revision
// or a later plan has replaced it, whose changes are no less real.
func (c ReportEvidence) subject(plan *Plan) (Step, error) {
	var latest int
	if plan != nil {
		latest = plan.Number
	}
	if c.PlanNumber > latest+1 || c.PlanNumber > latest && c.StepID != "" {
		return Step{}, wrongState("This session has no plan %d.", c.PlanNumber)
	}
	step, found := plan.find(func(s *Step) bool { return s.ID == c.StepID })
	if found && (c.Attempt > step.Attempt || c.PlanNumber != latest) {
		return Step{}, wrongState("Step %d has had no attempt %d in plan %d.", step.Number, c.Attempt, c.PlanNumber)
	}
	return step, nil
}

func (d *decision) addOutside(c ReportEvidence) {
	var added Diff
	for _, file := range c.Outside {
		file.Named = ""
		added.Outside = append(added.Outside, FileChange{ChangedFile: file})
	}
	d.extend(betweenKey(c.PlanNumber), added)
	total := len(d.extend(DiffKey(c.PlanNumber, "", 0), added).Outside)
	d.activity(EventOutsideChanged, c.ID, OutsideChanged{PlanNumber: c.PlanNumber, Files: len(c.Outside), Total: total})
}

func (d *decision) addAttempt(c ReportEvidence, step Step) {
	own := Diff{Attempts: 1, Doubts: c.Doubts}
	if c.Untracked == "" {
		own.Files, own.Tracked = d.named(c, step), 1
	}
	d.keepDiffsForUndo(c)
	ofPlan := d.extend(DiffKey(c.PlanNumber, "", 0), own)

	own.Outside = d.diff(betweenKey(c.PlanNumber)).Outside
	if own.Outside != nil {
		d.Added.Diffs[betweenKey(c.PlanNumber)] = Diff{}
	}
	own = d.extend(DiffKey(c.PlanNumber, c.StepID, c.Attempt), own)

	stepKey := DiffKey(c.PlanNumber, c.StepID, 0)
	if missed := c.Attempt - 1 - d.diff(stepKey).Attempts; missed > 0 {
		gap := Diff{Attempts: missed, Doubts: Doubts{Untracked: "its agent sent no diff for an earlier attempt"}}
		d.extend(stepKey, gap)
		ofPlan = d.extend(DiffKey(c.PlanNumber, "", 0), gap)
	}
	ofStep := d.extend(stepKey, own)

	sum := func(diff Diff) Evidence { return Evidence{Diff: diff.Counts(), Doubts: diff.Doubts, Check: c.Check} }
	d.activity(EventEvidenceReported, c.ID, EvidenceReported{
		PlanNumber: c.PlanNumber, StepID: c.StepID, Step: step.Number, Attempt: c.Attempt,
		Evidence: sum(own), OfStep: sum(ofStep), OfPlan: sum(ofPlan),
	})
}

// named returns the report's files, each marked with where the plan names it.
// The marks are stored, so a better reader of plans cannot rewrite history.
func (d *decision) named(c ReportEvidence, step Step) []FileChange {
	files := slices.Clone(c.Files)
	var names []Naming
	if plan := d.State.Plan; plan.Number == c.PlanNumber {
		names = d.in.Name(plan.Text, step.Title+"\n"+step.Body, files)
	}
	for i := range files {
		if files[i].Named = ""; names != nil {
			files[i].Named = names[i]
		}
	}
	return files
}

// diff looks a diff up, as it stands after the commands so far.
func (d *decision) diff(key string) Diff {
	if diff, ok := d.Added.Diffs[key]; ok {
		return diff
	}
	return d.in.Past.Diffs[key]
}

// extend adds later to the diff under key, and returns the result.
func (d *decision) extend(key string, later Diff) Diff {
	diff := d.diff(key)
	diff.Attempts, diff.Tracked = diff.Attempts+later.Attempts, diff.Tracked+later.Tracked
	diff.Doubts = diff.With(later.Doubts)
	if files, fits := Fit(d.in.Combine(diff.Files, later.Files), MaxDiffBytes); fits {
		diff.Files = files
	} else {
		diff.Untracked = cmp.Or(diff.Untracked, "too many files have changed to list")
	}
	if outside, fits := Fit(d.in.Combine(diff.Outside, later.Outside), MaxDiffBytes); fits {
		diff.Outside = outside
	}
	d.Added.Diffs[key] = diff
	return diff
}

func (f *fold) evidenceReported(p EvidenceReported) error {
	if f.Plan == nil || f.Plan.Number != p.PlanNumber {
		return nil
	}
	f.Plan = f.Plan.clone()
	f.Plan.Evidence = p.OfPlan
	for i, step := range f.Plan.Steps {
		if step.ID == p.StepID && step.Attempt == p.Attempt && step.Started.Seq != 0 {
			f.Plan.Steps[i].Evidence = p.OfStep
		}
	}
	return nil
}

func (f *fold) outsideChanged(p OutsideChanged) error {
	if p.PlanNumber >= f.Outside.PlanNumber {
		f.Outside = p
	}
	return nil
}
