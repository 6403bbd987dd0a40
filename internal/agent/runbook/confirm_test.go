package runbook

import "testing"

func TestOnlyAPlainYesCompletesAStep(t *testing.T) {
	for want, answers := range map[[2]bool][]string{
		{true, true}:   {"Done", "Yes, done.", "yes", "It’s all done, thanks!", "I've finished it", "✔️", "Ja, erledigt", "完了。"},
		{false, true}:  {"Not done", "No", "Tomorrow", "It isn't done", "Done?", "It is", "undone"},
		{false, false}: {"Yes, tomorrow", "Yes, but not the last part", "Done, no problems", "Almost done", "Done, and I told the team", "ok, skip it", "is it done ?"},
	} {
		for _, answer := range answers {
			if done, sure := readAnswer(answer); [2]bool{done, sure} != want {
				t.Errorf("%q: done is %t and sure is %t, want %v", answer, done, sure, want)
			}
		}
	}
}
