//go:build agents

package browser

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/programs"
	"planroom/internal/e2e/rig"
)

// runTests cuts the tests off from the network, since one of them runs another maker's program.
func runTests(m *testing.M) { programs.Main(m) }

func TestGuideToYourOwnAgent(t *testing.T) {
	programs.Need(t, programs.Claude)
	browser, g := launch(t), follow(t, "own-agent.md")
	m := g.machine()
	m.WriteFile("Makefile", "test:\n\t@node session.test.js\n")
	m.WriteFile("session.js", shopCode)
	m.WriteFile("session.test.js", shopTests)
	m.Commit()
	programs.Install(t, m, programs.Claude, addIdleTimeout(m.Work))

	g.builds()
	server := g.start(m)
	p := g.signIn(browser, deskWidth, printedLink(server))
	g.prints(g.run(m))
	startInATerminal(t, m, g.next("sh"))

	p.sees(g.bold("Needs you"))
	p.click("End a session after 30 idle minutes")
	p.sees("Approve and Exit")
	p.link("live")
	g.shows("agent-review", p.screen())
	g.press(p, "Revise")
	p.write("Feedback", "Test that a request starts the 30 minutes again.")
	g.press(p, "Send feedback")
	p.sees("Revision 2")
	g.press(p, "Approve and Exit", "Execute this step")

	p.sees("Check failed", "a new session is valid")
	g.shows("agent-failed", p.screenFrom("li.step", 10))
	p.pick(g.bold("Fix this first"))
	p.typeIn("The clock is in milliseconds.")
	g.press(p, "Run step 1 again")
	p.sees("Execute step 2 of 2?")
	g.press(p, "Execute this step")
	p.seesSteps("completed", "completed")
	p.sees(g.bold("Pull-request text"))
	g.prints(g.run(m))

	g.run(m)
	if settings, _ := os.ReadFile(filepath.Join(m.Work, ".claude", "settings.local.json")); strings.Contains(string(settings), "hook") {
		t.Errorf("the hooks are still there: %s", settings)
	}
}

// startInATerminal runs a command on a pseudo-terminal, whose keyboard stays open until the test ends.
func startInATerminal(t *testing.T, m *rig.Machine, command string) {
	t.Helper()
	cmd := exec.Command(rig.Need(t, "script"), "-qfec", "TERM=xterm exec "+command, "/dev/null")
	keyboard, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	m.Run(cmd)
	t.Cleanup(func() { _ = keyboard.Close() })
}

// addIdleTimeout plays a model whose plan is sent back once, and whose first attempt mistakes the clock's unit.
func addIdleTimeout(project string) llmtest.Script {
	code, tests := filepath.Join(project, "session.js"), filepath.Join(project, "session.test.js")
	read := func(file string) llmtest.Reply { return llmtest.Use("Read", fields{"file_path": file}) }
	write := func(file, text string) llmtest.Reply {
		return llmtest.Use("Write", fields{"file_path": file, "content": text})
	}
	submit := llmtest.Use("ExitPlanMode", fields{})
	var turn atomic.Int64
	return func(request llmtest.Request) llmtest.Reply {
		plan := regexp.MustCompile(`/[\w./-]+/plans/[\w-]+\.md`).FindString(request.System + request.Text())
		replies := []llmtest.Reply{
			read(code), read(tests), write(plan, shopPlan), submit,
			write(plan, shopPlan+"Test too that a request starts the 30 minutes again.\n"), submit, llmtest.Say("Ready for the first step."),
			write(code, strings.Replace(shopCodeAfter, "30 * 60 * 1000", "30 * 60", 1)), llmtest.Say("Idle sessions now end after 30 minutes."),
			write(code, shopCodeAfter), llmtest.Say("The limit was in seconds. It is in milliseconds now."),
			write(tests, shopTests+shopTestsAfter), llmtest.Say("Both cases are tested."),
		}
		return replies[min(int(turn.Add(1)), len(replies))-1]
	}
}

const shopPlan = `# End a session after 30 idle minutes

A session never ends today: ` + "`isValid`" + ` in session.js:5 only checks that it has a user.

## Step 1: Track activity, and expire idle sessions

In session.js, record the time of each request, and refuse a session whose last one was over 30 minutes ago.

## Step 2: Test the limit

In session.test.js, test that a session ends after 31 idle minutes.
`

const shopCode = `exports.start = (user, now) => ({ user, startedAt: now });

exports.touch = (session, now) => session;

exports.isValid = (session, now) => Boolean(session.user);
`

const shopCodeAfter = `const IDLE_LIMIT = 30 * 60 * 1000;

exports.start = (user, now) => ({ user, startedAt: now, seenAt: now });

exports.touch = (session, now) => ({ ...session, seenAt: now });

exports.isValid = (session, now) => Boolean(session.user) && now - session.seenAt <= IDLE_LIMIT;
`

const shopTests = `const { start, touch, isValid } = require("./session.js");
const minute = 60 * 1000;

function check(name, ok) {
  console.log(ok ? "ok  " : "FAIL", name);
  if (!ok) process.exitCode = 1;
}

check("a session needs a user", !isValid(start("", 0), 0));
check("a new session is valid", isValid(start("kim", 0), minute));
`

const shopTestsAfter = `check("an idle session ends", !isValid(start("kim", 0), 31 * minute));
check("a request renews it", isValid(touch(start("kim", 0), 20 * minute), 40 * minute));
`
