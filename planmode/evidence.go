package planmode

import (
	"cmp"
	"fmt"
	"strings"
)

// Evidence is what an agent's runner saw of an attempt, a step or a plan. It
// never comes from a model. It is zero if nothing has been reported.
type Evidence struct {
	// Diff is nil if no attempt was tracked.
	Diff *Counts `json:"diff,omitempty"`
	Doubts
	// Check is that of the latest attempt, if one ran after it.
	Check *Check `json:"check,omitempty"`
}

// CheckStatus is the result of a check.
type CheckStatus string

// A check that cannot run, or runs out of time, has failed.
const (
	CheckPassed CheckStatus = "passed"
	CheckFailed CheckStatus = "failed"
)

// Check is how a command that a person chose went after an attempt.
type Check struct {
	Command string      `json:"command"`
	Status  CheckStatus `json:"status"`
	// ExitCode is -1 if the command did not exit by itself.
	ExitCode int `json:"exit_code"`
	// Before is how it went before the step's first attempt, if that is known.
	Before CheckStatus `json:"before,omitempty"`
}

// Failed reports whether there was a check, and it failed.
func (c *Check) Failed() bool { return c != nil && c.Status != CheckPassed }

// WhyUntracked is a clause that says why there is no diff, even if the agent has not.
func (e Evidence) WhyUntracked() string { return cmp.Or(e.Untracked, "its agent has sent no diff") }

// Findings puts the evidence into sentences about a subject, such as "Step 1".
// Without a diff it says so, and never that nothing changed.
func (e Evidence) Findings(subject string) string {
	var sentences []string
	say := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }
	switch {
	case e.Diff == nil, e.Diff.Files == 0 && e.Untracked != "":
		say("%s was not tracked: %s.", subject, e.WhyUntracked())
	case e.Untracked != "":
		say("%s changed at least %s. The rest was not tracked: %s.", subject, e.Diff, e.Untracked)
	default:
		say("%s changed %s.", subject, e.Diff)
	}
	if e.Check != nil {
		say("Check %s.", e.Check.Status)
	}
	if e.Check.Failed() && e.Check.Before == CheckFailed {
		say("It failed before the step too.")
	}
	if e.Overlapped {
		say("Another session ran a step in the same folder meanwhile.")
	}
	return strings.Join(sentences, " ")
}

// String gives the number of files, as in "5 files, 3 not in the plan".
func (c Counts) String() string {
	switch {
	case c.Files == 0:
		return "no files"
	case c.Files == 1 && c.Unplanned == 0:
		return "1 file"
	case c.Files == 1:
		return "1 file, not in the plan"
	case c.Unplanned == 0:
		return fmt.Sprintf("%d files", c.Files)
	}
	return fmt.Sprintf("%d files, %d not in the plan", c.Files, c.Unplanned)
}

// Drifted reports whether a file that the plan does not name has changed, or may have.
func (e Evidence) Drifted() bool {
	return e.Diff == nil || e.Diff.Unplanned > 0 || e.Untracked != "" || e.Overlapped
}

// Findings is [Evidence.Findings] about the step.
func (s Step) Findings() string { return s.Evidence.Findings(fmt.Sprintf("Step %d", s.Number)) }

// LastEnded returns the step whose attempt ended last, which the next decision follows.
func (p *Plan) LastEnded() (last Step, ok bool) {
	for i := 0; p != nil && i < len(p.Steps); i++ {
		if p.Steps[i].Ended.Seq > last.Ended.Seq {
			last, ok = p.Steps[i], true
		}
	}
	return last, ok
}

// Whole returns the plan's evidence, with a doubt added if a step has ended without a report.
func (p *Plan) Whole() Evidence {
	e := p.Evidence
	step, missing := p.find(func(s *Step) bool { return s.Ended.Seq != 0 && s.Evidence == Evidence{} })
	if missing && e.Diff != nil {
		e.Untracked = cmp.Or(e.Untracked, fmt.Sprintf("its agent has sent no diff for step %d", step.Number))
		e.Check = nil
	}
	return e
}
