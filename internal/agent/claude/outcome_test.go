package claude

import (
	"testing"

	"planroom/planmode"
)

func TestHowAStepEnds(t *testing.T) {
	for _, c := range []struct {
		reply   string
		steered bool
		want    planmode.StepStatus
	}{
		{"Done.", false, planmode.StepCompleted},
		{"", false, planmode.StepCompleted},
		{"Which database do you mean?", false, planmode.StepCompleted},
		{"STEP FAILED: no disk", false, planmode.StepFailed},
		{"STEP FAILED: no disk", true, planmode.StepFailed},
		{"I was writing the file.", true, ""},
		{"STEP DONE, with tabs.", true, planmode.StepCompleted},
	} {
		if got := outcome(c.reply, c.steered); got != c.want {
			t.Errorf("%q, steered %t: got %q, want %q", c.reply, c.steered, got, c.want)
		}
	}
}
