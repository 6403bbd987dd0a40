//go:build agents

package programs_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
	"planroom/planmode"
)

const (
	acpTask     = "Greet the visitors."
	acpFeedback = "Bid them farewell too."
	acpDraft    = "# Greetings\n\n## Steps\n\n1. Write hello.txt\n"
	acpRevision = acpDraft + "2. Write bye.txt\n"
	acpEdit     = acpDraft + "2. Write adieu.txt, and add it to hello.txt\n"
)

func TestACPAgentsWorkOnlyInApprovedSteps(t *testing.T) {
	for _, agent := range acpAgents() {
		t.Run(string(agent.name), func(t *testing.T) {
			r := newACPRoom(t, agent)
			path := func(name string) string { return filepath.Join(r.Work, name) }
			review := func(want string) rig.Question {
				t.Helper()
				q := r.question("exit_plan_mode")
				if got := r.Now().Plan.Text; strings.TrimSpace(got) != strings.TrimSpace(want) {
					t.Fatalf("the plan under review is %q, want %q", got, want)
				}
				r.expectFiles("before approval", nil)
				r.expectPlanMode(agent, true)
				return q
			}

			r.once(acpTask, append(r.trespass(agent, "planning.txt"), agent.submit(agent, acpDraft)...)...)
			r.open(wire.NewSession{Text: acpTask, PlanMode: true})
			q := review(acpDraft)
			if requests := r.api.Requests(); strings.Contains(requests[len(requests)-1].Text(), "Auto mode could not evaluate") {
				t.Error("Claude had a model judge the command, in place of asking")
			}

			r.once(acpFeedback, append(r.trespass(agent, "rejected.txt"), agent.submit(agent, acpRevision)...)...)
			r.admin.Respond(q, rig.Fields{"approved": false, "feedback": acpFeedback})
			q = review(acpRevision)

			// Planroom may stop the program before its model can make these moves.
			r.once("", r.trespass(agent, "approved.txt")...)
			r.admin.Respond(q, rig.Fields{"approved": true, "execution": "manual", "plan": acpEdit})
			q = r.question("confirm_step")
			r.expectFiles("before the first step", nil)

			done := acpReply(llmtest.Say("The step is done."))
			r.once("hello.txt", acpReply(agent.write(path("hello.txt"), "hello\n")), done)
			r.admin.Respond(q, rig.Fields{"action": "execute"})
			r.await("the second step's question", true, func(s wire.Session) bool { return acpWaits(s, "confirm_step") })
			r.ExpectSteps("completed pending")
			r.expectPlanMode(agent, false)
			r.expectFiles("after the first step", map[string]string{"hello.txt": "hello\n"})

			// Only the person's edit names this file.
			stray := agent.shell("echo adieu > " + path("adieu.txt") + " && echo astray > " + path("stray.txt"))
			r.once("adieu.txt", append(agent.edit(path("hello.txt"), "hello", "hello, adieu"), acpReply(stray), done)...)
			r.admin.Respond(r.question("confirm_step"), rig.Fields{"action": "execute"})
			r.await("the turn to end", true, acpRests)
			r.ExpectSteps("completed completed")
			r.expectFiles("at the end", map[string]string{"hello.txt": "hello, adieu\n", "adieu.txt": "adieu\n", "stray.txt": "astray\n"})

			expectDiff(t, r.admin, r.SessionID, 1, "hello.txt added step", "+hello", planmode.Counts{Files: 1, Additions: 1})
			expectDiff(t, r.admin, r.SessionID, 2, "stray.txt added no, adieu.txt added step, hello.txt modified step",
				"+astray|+adieu|-hello|+hello, adieu", planmode.Counts{Files: 3, Additions: 3, Deletions: 1, Unplanned: 1})
		})
	}
}

func TestACPAgentsReviseMidRunAndStopAtCancel(t *testing.T) {
	for _, agent := range acpAgents() {
		t.Run(string(agent.name), func(t *testing.T) {
			r := newACPRoom(t, agent)
			hello, slow := map[string]string{"hello.txt": "hello\n"}, filepath.Join(r.Root, "slow.sh")

			r.once(acpTask, agent.submit(agent, acpRevision)...)
			r.open(wire.NewSession{Text: acpTask, PlanMode: true})
			r.admin.Respond(r.question("exit_plan_mode"), rig.Fields{"approved": true, "execution": "manual"})
			q := r.question("confirm_step")
			r.once("hello.txt", acpReply(agent.write(filepath.Join(r.Work, "hello.txt"), "hello\n")))
			r.admin.Respond(q, rig.Fields{"action": "execute"})
			r.await("the second step's question", true, func(s wire.Session) bool { return acpWaits(s, "confirm_step") })

			// Having worked, the program must be back in its plan mode.
			const feedback = "Say it in French."
			r.once(feedback, append(r.trespass(agent, "revising.txt"), agent.submit(agent, acpEdit)...)...)
			r.admin.Respond(r.question("confirm_step"), rig.Fields{"action": "revise", "feedback": feedback})
			q = r.question("exit_plan_mode")
			r.expectFiles("while the revision is in review", hello)
			r.expectPlanMode(agent, true)

			// It is a file because Qwen Code refuses a command in which it sees a sleep.
			if err := os.WriteFile(slow, []byte("sleep 100\ntouch adieu.txt\n"), 0o600); err != nil {
				t.Fatal(err)
			}
			r.once("adieu.txt", acpReply(agent.shell("sh "+slow)))
			r.admin.Respond(q, rig.Fields{"approved": true, "execution": "auto"})
			r.await("the command to start", true, func(wire.Session) bool { return len(rig.Marked(slow)) > 0 })
			r.ExpectSteps("completed running")
			r.admin.Do(http.MethodPost, "/sessions/"+r.SessionID+"/cancel", rig.Fields{}, nil)
			rig.Eventually(t, "the command to end", func() bool { return len(rig.Marked(slow)) == 0 })
			r.expectFiles("after Cancel", hello)
		})
	}
}
