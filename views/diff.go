package views

import (
	"fmt"
	"net/url"
	"slices"

	"planroom/planmode"
)

// Files is the page of what a plan, a step or an attempt changed.
type Files struct {
	SessionPage

	// Plan, StepID and Attempt picked Diff. The last two may be zero.
	Plan    int
	StepID  string
	Attempt int
	Diff    planmode.Diff
	// Undone are those of the step's diff or the plan's. An attempt's own does not say.
	Undone []planmode.Run
	// Steps are the plan's. Those of an earlier plan do not say how they went.
	Steps []planmode.Step

	// Page picks among the pages of a long list of files, from 1.
	Page int
	// File is the anchor of the one file to show, if any, and From the line of its hunks to start at.
	File string
	From int
	// Forms are the keys of the lines under which a comment is being written.
	Forms []string
}

// latest reports whether the diff is of the plan that the state knows.
func (v *Files) latest() bool { return v.State.Plan != nil && v.State.Plan.Number == v.Plan }

// step is zero for the whole plan, and for a step that a revision has dropped.
func (v *Files) step() planmode.Step {
	if i := slices.IndexFunc(v.Steps, func(s planmode.Step) bool { return s.ID == v.StepID }); i >= 0 {
		return v.Steps[i]
	}
	return planmode.Step{}
}

func (v *Files) attempts() int {
	switch {
	case v.StepID == "":
		return 0
	case v.Attempt == 0:
		return max(v.step().Attempt, v.Diff.Attempts)
	case v.latest() && v.step().ID != "":
		return v.step().Attempt
	}
	return v.Attempt
}

// partial reports whether the diff may be less than all that its step or plan changed.
func (v *Files) partial() bool {
	return v.Attempt > 1 || v.Attempt == 1 && v.step().Attempt != 1 || v.undone(v.Attempt)
}

// undone reports whether an attempt at the page's step has been taken back.
func (v *Files) undone(attempt int) bool {
	return slices.ContainsFunc(v.Undone, func(r planmode.Run) bool { return r.First <= attempt && attempt <= r.Last })
}

// runName names a run that the diff leaves out, as in "Attempts 1 to 3 at step 2".
func (v *Files) runName(run planmode.Run) string {
	name := fmt.Sprintf("Attempt %d", run.First)
	if run.First < run.Last {
		name = fmt.Sprintf("Attempts %d to %d", run.First, run.Last)
	}
	if i := slices.IndexFunc(v.Steps, func(s planmode.Step) bool { return s.ID == run.StepID }); i >= 0 {
		return fmt.Sprintf("%s at step %d", name, v.Steps[i].Number)
	}
	return name + " at an earlier step"
}

// switchable returns the steps that may have a diff.
func (v *Files) switchable() []planmode.Step {
	return slices.DeleteFunc(slices.Clone(v.Steps), func(s planmode.Step) bool { return v.latest() && s.Attempt == 0 && s.ID != v.StepID })
}

func (v *Files) subject() string {
	step := v.step()
	switch {
	case v.StepID == "" && v.latest():
		return "The plan"
	case v.StepID == "":
		return fmt.Sprintf("Plan %d", v.Plan)
	case v.partial():
		return fmt.Sprintf("Attempt %d", v.Attempt)
	case step.ID == "":
		return "This step, which a revision has dropped,"
	}
	return fmt.Sprintf("Step %d", step.Number)
}

// running returns the step whose changes are still to come into the diff, if there is one.
func (v *Files) running() (planmode.Step, bool) {
	step, ok := v.State.Plan.Running()
	return step, ok && v.latest() && (v.StepID == "" || v.StepID == step.ID && (v.Attempt == 0 || v.Attempt == step.Attempt))
}

// whyEmpty says why there is nothing to show, if that is because nothing has run to its end, or all was undone.
func (v *Files) whyEmpty() (words string, ok bool) {
	if e := v.evidence(); len(v.Undone) > 0 && v.Attempt == 0 && len(v.Diff.Files) == 0 && e.Check == nil && e.Doubts == (planmode.Doubts{}) {
		return "No changes are left.", true
	}
	if !v.latest() || v.Diff.Attempts > 0 {
		return "", false
	}
	for _, s := range v.Steps {
		ended := s.Attempt
		if s.Status == planmode.StepRunning {
			ended--
		}
		if (v.StepID == "" || v.StepID == s.ID) && ended >= max(v.Attempt, 1) {
			return "", false
		}
	}
	switch _, running := v.running(); {
	case running:
		return "", true
	case v.plainReview():
		return "Not tracked: this session is only a review, and its steps do not run here.", true
	case v.StepID == "":
		return "No step has run yet.", true
	}
	return v.subject() + " has not run.", true
}

func (v *Files) evidence() planmode.Evidence {
	e := planmode.Evidence{Diff: v.Diff.Counts(), Doubts: v.Diff.Doubts}
	switch step := v.step(); {
	case !v.latest():
	case v.StepID == "":
		e.Check = v.State.Plan.Whole().Check
	case v.Attempt == 0 || v.Attempt == step.Attempt:
		e.Check = step.Check
	}
	return e
}

func (v *Files) tone() Tone {
	switch e := v.evidence(); {
	case e.Check.Failed():
		return Bad
	case e.Drifted():
		return Busy
	}
	return Quiet
}

// withheld counts the files that the patch leaves out.
func withheld(files []planmode.FileChange) (n int) {
	for _, f := range files {
		if f.Withheld != "" {
			n++
		}
	}
	return n
}

func (v *Files) query() string { return diffQuery(v.Plan, v.StepID, v.Attempt) }

// allFiles leads to the diff's first page.
func (v *Files) allFiles() string { return v.path() + "/files" + v.query() }

func (v *Files) pagePath(page int) string { return fmt.Sprintf("%s&page=%d", v.allFiles(), page) }

// filePath leads to one file alone, from a line of its hunks on.
func (v *Files) filePath(anchor string, from int) string {
	return v.path() + "/files" + v.fileQuery(anchor, from)
}

func (v *Files) fileQuery(anchor string, from int) string {
	return fmt.Sprintf("%s&file=%s&from=%d", v.query(), url.QueryEscape(anchor), from)
}

// pageQuery is the query of this page, without its forms.
func (v *Files) pageQuery() string {
	switch {
	case v.File != "":
		return v.fileQuery(v.File, v.From)
	case v.Page > 1:
		return fmt.Sprintf("%s&page=%d", v.query(), v.Page)
	}
	return v.query()
}

// formPath is where a form goes, which leads back to this page.
func (v *Files) formPath(name string) string { return v.path() + "/files/" + name + v.pageQuery() }

// amount words a number of things, as in "1,200 files".
func amount(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return grouped(n) + " " + thing + "s"
}
