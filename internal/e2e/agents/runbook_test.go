//go:build unix

package agents_test

import (
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
	"planroom/planmode"
)

func TestFailureStopsAutoUntilRetryOrSkip(t *testing.T) {
	w := newWorld(t)
	s := w.propose(planOf(
		"echo a >> runs\n[ -e fixed ] || { echo 'not fixed yet' >&2; exit 3; }",
		"false\necho b >> runs",
		"echo c >> runs",
	)).approve("auto")

	s.Question("confirm_step")
	s.ExpectSteps("failed pending pending")
	if got, want := s.firstStep().Summary, "exit status 3: not fixed yet"; got != want {
		t.Errorf("the summary is %q, want %q", got, want)
	}
	w.WriteFile("fixed", "")
	s.Choose("execute")
	s.Choose("skip")
	s.rest().ExpectSteps("completed skipped completed")
	w.ExpectFile("runs", "a\na\nc\n")
	rig.Contains(t, s.text("assistant_message"), "1 of 3 steps skipped")
}

func TestStepWithoutCommandsAsksAPerson(t *testing.T) {
	w := newWorld(t)
	s := w.propose(planOf("", "echo ran >> runs")).approve("auto")
	s.Answer("ask_user", rig.Fields{"answers": []string{"Tomorrow"}})
	s.Question("confirm_step")
	s.ExpectSteps("failed pending")
	s.Choose("execute")
	s.Answer("ask_user", rig.Fields{"answers": []string{"Done"}})
	s.rest().ExpectSteps("completed completed")
	w.ExpectFile("runs", "ran\n")
}

func TestRevisionComesAsAMessage(t *testing.T) {
	w := newWorld(t)
	s := w.propose(planOf("echo first >> runs"))
	s.Answer("exit_plan_mode", rig.Fields{"approved": false, "feedback": "Make it better."})
	rig.Contains(t, s.rest().text("assistant_message"), "cannot rewrite")

	// As the page does it, the message is there by the time that the agent hears the verdict.
	s.Post("messages", rig.Fields{"text": planOf("echo second >> runs")})
	review := s.Question("exit_plan_mode")
	s.Post("messages", rig.Fields{"text": planOf("echo third >> runs")})
	w.admin.Respond(review, rig.Fields{"approved": false, "feedback": planOf("echo feedback >> runs")})

	s.approve("auto").rest()
	w.ExpectFile("runs", "third\n")
	if got := s.Now().Plan.Revision; got != 3 {
		t.Errorf("the plan is at revision %d, want 3", got)
	}
}

func TestWhatRunsIsTheApproversEdit(t *testing.T) {
	w := newWorld(t)
	s := w.propose(planOf("echo proposed >> runs"))
	s.Answer("exit_plan_mode", rig.Fields{"approved": true, "execution": "auto", "plan": planOf("echo edited >> runs")})
	s.rest()
	w.ExpectFile("runs", "edited\n")
}

func TestMessageOutsidePlanModeAsksToEnterIt(t *testing.T) {
	w := newWorld(t)
	created := w.admin.NewSession(wire.NewSession{RunnerID: w.admin.AwaitRunner(), Text: planOf("echo declined >> runs")})
	s := sessionAt(t, w.admin, created.ID)
	s.Answer("enter_plan_mode", rig.Fields{"approved": false})
	rig.Contains(t, s.rest().text("assistant_message"), "Nothing was run")

	s.Post("messages", rig.Fields{"text": planOf("echo entered >> runs")})
	s.Answer("enter_plan_mode", rig.Fields{"approved": true})
	s.approve("auto").rest()
	w.ExpectFile("runs", "entered\n")
}

func TestMessageTooLongForAPlanIsExplained(t *testing.T) {
	s := newWorld(t).propose(strings.Repeat("word ", planmode.MaxPlan/4))
	rig.Contains(t, s.rest().text("assistant_message"), "Shorten it to 100000")
}

func TestNoisyStepIsCutShortAndCompletes(t *testing.T) {
	s := newWorld(t).propose(planOf(`printf 'bad \377\n'; yes 語 | head -c 5000000`, "echo next")).approve("auto")
	s.rest().ExpectSteps("completed completed")
	output := s.text("step_output")
	if !strings.HasPrefix(output, "bad \uFFFD\n語\n") || strings.Count(output, "\uFFFD") != 1 ||
		!strings.HasSuffix(output, "next\n") || len(output) > planmode.MaxStepOutput+len("next\n") {
		t.Errorf("the log has %d bytes of output, from %.20q", len(output), output)
	}
}

func TestStepInheritsNoSecrets(t *testing.T) {
	w := newWorld(t)
	w.runner.Interrupt()
	w.Env = append(w.Env, "PLANROOM_TOKEN="+w.token, "ANTHROPIC_API_KEY=dummy", "OPENAI_API_KEY=dummy", "ORDINARY=kept")
	w.startRunner()
	env := w.propose(planOf("env")).approve("auto").rest().text("step_output")
	rig.Contains(t, env, "ORDINARY=kept")
	if strings.Contains(env, "PLANROOM_") || strings.Contains(env, "dummy") {
		t.Errorf("the step saw\n%s", env)
	}
}

func TestSessionsDoNotWaitForEachOther(t *testing.T) {
	w := newWorld(t)
	waiting := w.propose(planOf("until [ -e go ]; do sleep 0.02; done")).approve("auto")
	w.propose(planOf("touch go")).approve("auto")
	waiting.rest().ExpectSteps("completed")
}
