//go:build unix

package hooks_test

import (
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

const otherPlan = plan + "4. Drop the database\n"

// answering returns a conversation whose model has just been given a reviewer's question.
func answering(t *testing.T) (*terminal, rig.Asked) {
	t.Helper()
	c := newTerminal(t).startPlanning()
	waiting := c.before(c.exit(plan))
	asked := c.admin.PutQuestion(c.SessionID, "Why announce it?")
	waiting.denies("> Why announce it?")
	return c, asked
}

func TestClaudeCodeAnswersAndTheSameReviewGoesOn(t *testing.T) {
	c, asked := answering(t)
	review := c.Question("exit_plan_mode")
	c.admin.Comment(c.SessionID, "exit_plan_mode", "Announce", "By mail.")
	c.run(c.bash("ls"))
	c.WriteFile("early.txt", "A command wrote this.\n")
	c.before(c.use("Edit", rig.Fields{"file_path": "/plans/plan.md"})).denies("the plan is in review")
	c.before(c.exit(plan)).denies("has not had your answer")
	c.fire("Stop", rig.Fields{"last_assistant_message": "Looking.", "background_tasks": []rig.Fields{{"type": "subagent"}}}).passes()
	c.stop("People should know.").instructs("call ExitPlanMode again")
	asked.Answered("People should know.")
	rig.Equal(t, rig.Listed(c.admin.Diff(c.SessionID, "").Outside), "early.txt added")

	use := c.exit(plan)
	waiting := c.before(use)
	waiting.Await("Waiting for a decision")
	c.awaitWatchersOf(c.held[1]) // that of the hook which heard the question must leave the review to this one
	c.admin.Respond(review, rig.Fields{"approved": true})
	waiting.passes()
	rig.Equal(t, c.permission(use).reply().Specific.Decision.Behavior, "allow")
	c.mode = "acceptEdits"
	rig.Contains(t, c.after(use, rig.Fields{"plan": plan}).Specific.AdditionalContext, "By mail.")
	rig.Equal(t, c.Now().Plan.Revision, 1)
}

func TestAnApprovalDuringAnAnswerIsOfTheTextThatWasReviewed(t *testing.T) {
	c, _ := answering(t)
	c.Approve("auto")
	c.run(c.bash("ls"))
	c.stop("People should know.").instructs("call ExitPlanMode again")
	use := c.exit(otherPlan)
	c.before(use).passes()
	rig.Equal(t, c.permission(use).reply().Specific.Decision.UpdatedInput["plan"], any(plan))
	c.mode = "acceptEdits"
	rig.Contains(t, c.after(use, rig.Fields{"plan": plan}).Specific.AdditionalContext, "was not taken")
	c.stop("Ready.").instructs("step 1")
	c.ExpectSteps("running pending pending")
}

func TestARejectionDuringAnAnswerReachesTheModel(t *testing.T) {
	c, _ := answering(t)
	c.Answer("exit_plan_mode", rig.Fields{"approved": false, "feedback": "Add a rollback."})
	c.stop("People should know.").instructs("call ExitPlanMode again")
	c.before(c.exit(plan)).denies("Add a rollback.")
	c.approve(otherPlan, rig.Fields{})
	rig.Equal(t, c.Now().Plan.Revision, 2)
}

func TestCancelDuringAnAnswerOutweighsAnApproval(t *testing.T) {
	c, _ := answering(t)
	c.Answer("exit_plan_mode", rig.Fields{"approved": true})
	c.stop("People should know.").instructs("call ExitPlanMode again")
	c.Cancel()
	c.before(c.exit(plan)).halts()
}

func TestAnAnswerOutlastsAnOutage(t *testing.T) {
	c, asked := answering(t)
	c.server.Kill()
	c.stop("People should know.").instructs("call ExitPlanMode again")
	waiting := c.before(c.exit(plan))
	waiting.Await("Waiting for a decision")
	c.server.Restart()
	asked.Answered("People should know.")
	c.Cancel()
	waiting.halts()
}

func TestAReviewThatNoHookWillWaitForIsTakenDown(t *testing.T) {
	t.Parallel()
	t.Run("the model does not come back", func(t *testing.T) {
		c, asked := answering(t)
		for range 3 {
			c.stop("").instructs("call ExitPlanMode again")
		}
		asked.Dropped("gave no answer")
		rig.Contains(t, c.stop("No.").passes().SystemMessage, "did not come back")
		c.awaitNoCard()
		rig.Contains(t, c.Logged(planmode.EventTurnEnded), "did not come back")
	})
	t.Run("Esc", func(t *testing.T) {
		c, asked := answering(t)
		c.transcribe("user", rig.Fields{"type": "text", "text": "[Request interrupted by user]"})
		asked.Dropped("gave no answer")
		c.awaitNoCard()
	})
	t.Run("a prompt", func(t *testing.T) {
		c, asked := answering(t)
		c.prompt("What time is it?")
		c.stop("It is noon.").passes()
		asked.Dropped("review ended")
	})
	t.Run("Codex's provider fails", func(t *testing.T) {
		c := newCodex(t).startPlanning()
		waiting := c.proposes(plan)
		asked := c.admin.PutQuestion(c.SessionID, "Why announce it?")
		waiting.instructs("Why announce it?")
		c.record("event_msg", rig.Fields{"type": "task_complete"})
		asked.Dropped("gave no answer")
		c.awaitNoCard()
		c.implements().holdsBack("has not approved")
	})
}

func TestCodexAnswersAboutARevisionWithItsToolsRefused(t *testing.T) {
	const revision = "<proposed_plan>\n1. Translate it\n2. Write the file\n</proposed_plan>"
	c := newCodex(t).startPlanning().approve(rig.Fields{})
	first := c.implements()
	c.Answer("confirm_step", rig.Fields{"action": "revise", "feedback": "Translate it first."})
	first.passes()
	waiting := c.stop(revision)
	asked := c.admin.PutQuestion(c.SessionID, "Into what?")
	waiting.instructs("Into what?")

	waiting = c.stop("French.\n<proposed_plan>\n1. Drop the database\n</proposed_plan>")
	rig.Contains(t, asked.Closed().Answer, "French.", "was not taken")
	c.admin.PutQuestion(c.SessionID, "Why French?")
	waiting.instructs("Why French?")
	c.Approve("auto")
	c.before(c.bash("ls")).denies("Answer from what you know")
	c.stop("It is near.").instructs("step 1", "Translate it")
	rig.Equal(t, c.Now().Plan.Revision, 2)
}
