//go:build agents

package programs_test

import (
	"io"
	"os/exec"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

// This one runs the interactive program on a pseudo-terminal, as a person does.
func TestClaudeCodeOnAScreen(t *testing.T) {
	script := rig.Need(t, "script")
	r := startClaude(t, func(program string) *exec.Cmd {
		line := "stty cols 200 rows 60; TERM=xterm exec '" + program + "' --permission-mode plan 'Make the files'"
		return exec.Command(script, "-qfec", line, "/dev/null")
	})

	r.hears("Make the files")
	r.submits(filesPlan("the files"))
	r.team().Question("exit_plan_mode")
	r.shows(r.server.Admin.Sessions()[0].URL)
	r.approve("auto")
	r.hears("Carry out step 1")

	r.uses("Bash", rig.Fields{"command": "sh -c 'touch a'"})
	r.team().Question("approve_tool")
	r.shows("Do you want to proceed?")
	r.expectFiles()
	// A dialog ignores keys for a moment after it opens.
	rig.Eventually(t, "Enter to choose Yes", func() bool {
		_, err := io.WriteString(r.keyboard, "\r")
		return err == nil && len(r.team().Now().Pending) == 0
	})
	r.hears()
	r.expectEvent(planmode.EventCallClosed, `"external":{`)

	r.uses("Bash", rig.Fields{"command": "sh -c 'touch b'"})
	r.team().Answer("approve_tool", rig.Fields{"approved": true})
	r.hears()
	r.says("Wrote both")
	r.expectPlan(planmode.PlanCompleted)
	r.expectFiles("a", "b")
	r.closes()
}
