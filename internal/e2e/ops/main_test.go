//go:build unix

package ops

import (
	"strings"
	"testing"

	"planroom/internal/e2e/rig"
)

func TestMain(m *testing.M) {
	rig.Overlap()
	rig.Main(m)
}

const metricsToken = "the-token-of-the-test-scraper"

// gatedPlan has a step that lasts until the file "go" exists.
const gatedPlan = "# Gated\n\n## Step 1: Wait\n\n```sh\necho first >> runs; until [ -e go ]; do sleep 0.02; done\n```\n\n" +
	"## Step 2: Finish\n\n```sh\necho second >> runs\n```\n"

// work is a runner in the middle of a step, and a review that waits for its verdict.
type work struct {
	t              *testing.T
	machine        *rig.Machine
	runner, review *rig.Process
	running        string
	question       rig.Question
}

func startWork(t *testing.T, admin *rig.Client, serverURL string) *work {
	t.Helper()
	w := &work{t: t, machine: rig.NewMachine(t)}
	token := admin.NewAgent("Laptop").Token
	w.runner = w.machine.Runner(serverURL, token)
	w.review = w.machine.StartWithInput("1. Ship it\n", "review", "-", "--server", serverURL, "--token", token)
	w.running = admin.Propose(gatedPlan).SessionID
	admin.In(w.running).Approve("auto")
	w.question = admin.AwaitQuestion(w.review.Await(`/sessions/(\w+)\n`), "exit_plan_mode")
	rig.Eventually(t, "the step to start", func() bool { return w.machine.Read("runs") != "" })
	return w
}

// finish checks that both go on to their ends, with each step run once.
func (w *work) finish(admin *rig.Client) {
	w.t.Helper()
	if w.review.Exited() || w.runner.Exited() {
		w.t.Fatal("the review or the runner gave up")
	}
	w.machine.WriteFile("go", "")
	admin.Respond(w.question, rig.Fields{"approved": true})
	if status := w.review.Wait(); status != 0 || !strings.Contains(w.review.Stdout(), "Ship it") {
		w.t.Errorf("review ended with %d and %q", status, w.review.Stdout())
	}
	admin.In(w.running).AwaitCompleted()
	w.machine.ExpectFile("runs", "first\nsecond\n")
}
