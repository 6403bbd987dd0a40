package prompt

import (
	"strings"
	"testing"
)

// A model that repeats its instructions must not fail its step by that.
func TestTheInstructionsHoldNoMark(t *testing.T) {
	for _, mark := range []Mark{MarkFailed, MarkQuestion} {
		if _, found := mark.In(HowToReport); found || !strings.Contains(HowToReport, string(mark)) {
			t.Errorf("%s begins a line of the instructions, or is not in them", mark)
		}
	}
}
