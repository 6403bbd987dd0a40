//go:build agents

package programs_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/programs"
	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

// This one runs the interactive program on a pseudo-terminal, as a person does. Only
// that has the dialog whose prompts the hook must know, and clears the context.
func TestCodexOnAScreen(t *testing.T) {
	script := rig.Need(t, "script")
	r := &codexRoom{hookRoom: newHookRoom(t, programs.Codex, "--patience", rig.Patience.String())}
	// It asks for the conversation's title in a request that has tools.
	r.aside.Store(&aside{"Do not answer the request.", func(llmtest.Request) llmtest.Reply { return llmtest.Say("A title") }})
	config := filepath.Join(r.Home, ".codex", "config.toml")
	text, err := os.ReadFile(config)
	if err == nil {
		err = os.WriteFile(config, append(text, "\n[notice.model_migrations]\n\"gpt-5.5\" = \"gpt-6-sol\"\n"...), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	line := "stty cols 200 rows 60; TERM=xterm exec '" + r.program.Path + "' --no-daemon --dangerously-bypass-hook-trust 'Say hello'"
	r.launch(exec.Command(script, "-qfec", line, "/dev/null"))
	press := func(keys string) {
		t.Helper()
		if _, err := io.WriteString(r.keyboard, keys); err != nil {
			t.Fatal(err)
		}
	}
	const enter, shiftTab = "\r", "\x1b[Z"

	// A mode that is chosen while Codex starts may be lost, so a turn comes first.
	r.hears("Say hello")
	r.says("Hello.")
	r.shows("Worked for")
	press(shiftTab)
	r.shows("Plan mode")
	press("\x1b[200~Make the files\x1b[201~" + enter)
	r.hears("Make the files")
	r.proposes(filesPlan("a"))
	// The dialog must come though the turn's last reply is an answer, and has no plan.
	asked := r.server.Admin.PutQuestion(r.id(), "Why a?")
	r.hears("Why a?")
	r.says("It comes first.")
	asked.Answered("It comes first.")
	r.team().Answer("exit_plan_mode", rig.Fields{"approved": true, "execution": "auto", "plan": filesPlan("a", "b")})
	r.shows("Yes, clear context and implement")
	// A dialog ignores keys for a moment after it opens. A key too many lands in the composer, and stays there.
	rig.Eventually(t, "the second choice to be taken", func() bool {
		press("2")
		return r.team().Now().Plan.Steps[0].Status == planmode.StepRunning
	})

	r.heard = ""
	r.carriesOut(1, "a", "Read the approved plan at", "2. Write b")
	r.carriesOut(2, "b")
	r.expectPlan(planmode.PlanCompleted)
	r.expectFiles("a", "b")
	r.closes()
}
