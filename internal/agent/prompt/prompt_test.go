package prompt

import (
	"strings"
	"testing"

	"planroom/planmode"
)

func TestWhatPeopleSaidIsPassedOnWhole(t *testing.T) {
	warnings := []planmode.Warning{{Code: planmode.WarnLeftOut, Message: "Part 3 is in no step."}}
	step := planmode.Step{Number: 2, Title: "Test", Body: "Run them all.", Attempt: 2}
	for told, wants := range map[string][]string{
		Approved(planmode.Result{Feedback: "Mind the cache.", SelectedOption: "Rewrite", Warnings: warnings}): {"Mind the cache.", "Rewrite", "Part 3"},
		Rejected(planmode.Result{Feedback: "Mind the cache.", Warnings: warnings}):                            {"Mind the cache.", "Part 3"},
		Rejected(planmode.Result{}): {"Do not resubmit"},
		Step(planmode.Result{Step: &step, Failure: "3 tests fail", Feedback: "At a.go:3, why?"}, "Rewrite"): {
			"step 2", "Run them all.", "Rewrite", "attempt 2", "3 tests fail", "At a.go:3, why?",
		},
	} {
		for _, want := range wants {
			if !strings.Contains(told, want) {
				t.Errorf("%q is not in %q", want, told)
			}
		}
	}
}

// A model that repeats its instructions must not fail its step by that.
func TestTheInstructionsHoldNoMark(t *testing.T) {
	for _, mark := range []Mark{MarkFailed, MarkQuestion} {
		if _, found := mark.In(HowToReport); found || !strings.Contains(HowToReport, string(mark)) {
			t.Errorf("%s begins a line of the instructions, or is not in them", mark)
		}
	}
}
