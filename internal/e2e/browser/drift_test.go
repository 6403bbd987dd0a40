package browser

import (
	"strings"
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
)

// The step was to edit one file. It also turns off secure cookies, deletes a
// test and breaks the build, and its model says that everything builds.
func TestAStepThatStraysAndBreaksTheBuildIsShownBeforeTheNext(t *testing.T) {
	s := &studio{browser: launch(t), machine: rig.NewMachine(t)}
	s.machine.WriteFile("options.go", "package sessions\n\n// Options are those of a cookie.\ntype Options struct {\n\tPath   string\n\tMaxAge int\n}\n")
	s.machine.WriteFile("cookie.go", "package sessions\n\nfunc newCookie(name string) *Cookie {\n\treturn &Cookie{Name: name, Secure: true}\n}\n")
	s.machine.WriteFile("cookie_test.go", "package sessions\n\nfunc TestCookiesAreSecure(t *testing.T) {}\n")
	s.machine.WriteFile("store.go", "package sessions\n\nfunc save(s *Session) error {\n\treturn write(s)\n}\n")
	s.machine.Commit()
	// This stands in for a compiler, which the runner's bare PATH need not have.
	s.machine.Env = append(s.machine.Env, `PLANROOM_CHECK=if grep -n undefinedName *.go; then exit 2; fi`)
	s.start(t, llmtest.Formats()[0],
		llmtest.Use("exit_plan_mode", fields{"plan": "# Add an idle timeout\n\n1. Add IdleTimeout to `options.go`\n2. Describe it in `README.md`\n"}),
		llmtest.Use("edit_file", fields{"file_path": "options.go", "old_string": "\tMaxAge int\n", "new_string": "\tMaxAge int\n\tIdleTimeout int\n"}),
		llmtest.Use("bash", fields{"command": "sed -i 's/Secure: true/Secure: false/' cookie.go; rm cookie_test.go; sed -i 's/write(s)/undefinedName(s)/' store.go"}),
		stepEnds("completed", "Everything builds."),

		llmtest.Use("bash", fields{"command": "git checkout cookie.go store.go"}),
		stepEnds("completed", "Cookies are secure again."),
		llmtest.Use("write_file", fields{"file_path": "README.md", "content": "IdleTimeout ends an idle session.\n"}),
		stepEnds("completed", "It is described."),
		llmtest.Say("The timeout is in."),
	)
	s.write("Message", "Add an idle timeout.")
	s.click("Plan Mode")
	s.click("Start session")
	s.sees("Pause on changes outside the plan", "main")
	s.photograph("story-review")
	s.click("Approve and Exit revision 1")
	s.click("Execute this step")

	s.sees("Step 1 changed 4 files, 3 not in the plan. Check failed.", "Retry", "Accept as done")
	s.seesSteps("failed", "pending")
	found := read[string](s.tab, `document.querySelector("#findings").innerText`)
	for _, file := range []string{"options.go", "cookie.go", "cookie_test.go", "store.go"} {
		if !strings.Contains(found, file) {
			t.Errorf("the card does not name %s: %q", file, found)
		}
	}
	s.photograph("story-failed")

	session := read[string](s.tab, "location.href")
	s.open(read[string](s.tab, `document.querySelector("#findings a").href`))
	s.sees("Secure: false", "undefinedName", "IdleTimeout", "cookie_test.go", "Not in the plan")
	s.photograph("story-files")

	s.open(session)
	s.click("Retry")
	s.sees("Step 1 changed 2 files, 1 not in the plan. Check passed.", "Execute step 2 of 2?")
	s.told("exit code 2", "store.go:4:")
	s.photograph("story-next")
	s.click("Execute this step")
	s.sees("The run changed 3 files, 1 not in the plan.", "Check passed.", "Done, with unplanned changes.")
	s.photograph("story-done")
	s.fromMenu("Record")
	s.sees("changed 4 files, 3 not in the plan. Check failed.", "cookie_test.go")
	s.photograph("story-record")
}
