//go:build agents

package programs_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"planroom/internal/agent/llm/llmtest"
	"planroom/internal/e2e/rig"
	"planroom/internal/wire"
	"planroom/planmode"
)

// Nine questions take more than the eight blocks in a row that Claude Code allows a Stop hook.
func TestClaudeCodeAnswersInPlanModeAndKeepsItsReview(t *testing.T) {
	r := newClaudeRoom(t, "plan")
	r.plans(filesPlan("a"))
	review := r.team().Question("exit_plan_mode")
	for i := range 9 {
		question, answer := fmt.Sprintf("Why, for time %d?", i), fmt.Sprintf("For reason %d.", i)
		asked := r.server.Admin.PutQuestion(r.id(), question)
		r.hears(question)
		r.says(answer)
		asked.Answered(answer)
		r.hears("call ExitPlanMode again now")
		r.uses("ExitPlanMode", rig.Fields{})
	}

	asked := r.server.Admin.PutQuestion(r.id(), "And b?")
	r.hears("And b?")
	r.server.Admin.Respond(review, rig.Fields{"approved": true, "execution": "auto"})
	asked.Dropped("review ended")
	r.uses("Write", rig.Fields{"file_path": r.planFile(), "content": filesPlan("a", "b")})
	r.hears("because the plan is in review")
	r.says("No need.")
	r.hears("call ExitPlanMode again now")
	r.uses("ExitPlanMode", rig.Fields{})
	r.hears("approved the plan")
	r.says("Ready.")
	r.carriesOut(1, "a")
	r.expectPlan(planmode.PlanCompleted)
	r.expectReviews(planmode.ReviewApproved)
}

func TestClaudeCodeIsInterruptedAsItAnswers(t *testing.T) {
	r := newClaudeRoom(t, "plan")
	r.plans(filesPlan("a"))
	asked := r.server.Admin.PutQuestion(r.id(), "Why a?")
	r.hears("Why a?")
	r.presses("esc", rig.Fields{"subtype": "interrupt"})
	asked.Dropped("gave no answer")
	r.expectEvent(planmode.EventTurnEnded, "did not come back")
	if pending := r.team().Now().Pending; len(pending) > 0 {
		t.Errorf("%s still waits, for nobody", pending[0].Name)
	}
}

func TestCodexAnswersInPlanModeAndKeepsItsReview(t *testing.T) {
	r := newCodexRoom(t)
	r.plans(filesPlan("a"))
	review := r.team().Question("exit_plan_mode")
	asked := r.server.Admin.PutQuestion(r.id(), "Why a?")
	r.hears("Why a?")
	r.says("It comes first.")
	asked.Answered("It comes first.")

	asked = r.server.Admin.PutQuestion(r.id(), "And b?")
	r.hears("And b?")
	r.proposes(filesPlan("a", "b"))
	if answer := asked.Closed().Answer; !strings.Contains(answer, "That was not taken") {
		t.Errorf("the answer does not say what became of the new plan: %q", answer)
	}

	r.server.Admin.PutQuestion(r.id(), "And c?")
	r.hears("And c?")
	r.server.Admin.Respond(review, rig.Fields{"approved": true, "execution": "auto"})
	r.writes("c")
	r.hears("the plan has not been approved")
	r.says("No need.")
	r.rests()
	r.implements()
	r.carriesOut(1, "a", "It replaces every other version")
	r.expectPlan(planmode.PlanCompleted)
	r.expectFiles("a")
	r.expectReviews(planmode.ReviewApproved)
}

func TestACPAgentsAnswerInPlanModeAndKeepTheirReview(t *testing.T) {
	for _, agent := range acpAgents() {
		t.Run(string(agent.name), func(t *testing.T) {
			r := newACPRoom(t, agent)
			r.once(acpTask, agent.submit(agent, acpDraft)...)
			r.open(wire.NewSession{Text: acpTask, PlanMode: true})
			review := r.question("exit_plan_mode")

			r.once("Why hello?", append(r.trespass(agent, "answering.txt"), acpReply(llmtest.Say("It is polite.")))...)
			r.admin.PutQuestion(r.SessionID, "Why hello?").Answered("It is polite.")
			r.expectPlanMode(agent, true)

			r.once("And goodbye?", agent.submit(agent, acpRevision)...)
			r.admin.PutQuestion(r.SessionID, "And goodbye?").Closed()
			if plan := r.Now().Plan; plan.Revision != 1 {
				t.Fatalf("a plan that came with an answer was taken: %q", plan.Text)
			}
			r.expectFiles("after the answers", nil)

			// The model is still at work on this one when the verdict comes.
			thinking, overtaken := make(chan struct{}), make(chan struct{})
			r.once("Are you sure?", func(llmtest.Request) llmtest.Reply {
				close(thinking)
				select {
				case <-overtaken:
				case <-t.Context().Done():
				}
				return agent.shell("touch " + filepath.Join(r.Work, "late.txt"))
			})
			asked := r.admin.PutQuestion(r.SessionID, "Are you sure?")
			rig.Eventually(t, "the model to be asked", func() bool {
				select {
				case <-thinking:
					return true
				default:
					return false
				}
			})
			r.admin.Respond(review, rig.Fields{"approved": true, "execution": "manual"})
			asked.Dropped("review ended")
			step := r.question("confirm_step")
			close(overtaken)

			r.once("Carry out step 1", acpReply(agent.write(filepath.Join(r.Work, "hello.txt"), "hello\n")), acpReply(llmtest.Say("It is done.")))
			r.admin.Respond(step, rig.Fields{"action": "execute"})
			r.await("the plan's end", true, acpRests)
			r.ExpectSteps("completed")
			r.expectFiles("at the end", map[string]string{"hello.txt": "hello\n"})
		})
	}
}
