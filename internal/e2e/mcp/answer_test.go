//go:build unix

package mcp_test

import (
	"testing"

	"planroom/internal/e2e/rig"
)

// hears has a reviewer ask about the plan in review, and the model hear of it.
func (h *host) hears(question string) rig.Asked {
	h.t.Helper()
	asked := h.admin.PutQuestion(h.SessionID, question)
	rig.Equal(h.t, h.wait().is("asked", question, "answer_question").QuestionID, asked.ID)
	return asked
}

func (h *host) explain(id, answer string) result {
	h.t.Helper()
	return h.call("answer_question", "question_id", id, "answer", answer)
}

func TestAnAnswerLeavesTheSameRevisionInReview(t *testing.T) {
	h := newHost(t)
	h.submit(plan).waits()
	h.admin.Comment(h.SessionID, "exit_plan_mode", "Greet", "In French.")
	asked := h.hears("Why two files?")
	h.next().fails("still pending")
	h.explain("q0", "One is too few.").fails("not the question_id")
	h.explain(asked.ID, " ").fails("empty")

	h.restart()
	h.WriteFile("early.txt", "Written while answering.\n")
	h.explain(asked.ID, "One is too few.").waits()
	asked.Answered("One is too few.")
	rig.Equal(t, rig.Listed(h.admin.Diff(h.SessionID, "").Outside), "early.txt added")
	h.Approve("auto")
	rig.Equal(t, h.wait().is("approved", "In French.").Plan, plan)
	rig.Equal(t, h.Now().Plan.Revision, 1)
}

func TestAVerdictDuringAnAnswerIsOnTheTextThatWasReviewed(t *testing.T) {
	h := newHost(t)
	h.submit(plan).waits()
	asked := h.hears("And c?")
	h.submit(plan + "3. Write `c.txt`\n").waits()
	asked.Dropped("review ended")
	rig.Equal(t, h.Now().Plan.Revision, 2)

	asked = h.hears("And d?")
	h.Approve("auto")
	h.submit(plan + "3. Write `d.txt`\n").fails("is not approved")
	rig.Contains(t, h.explain(asked.ID, "Too late.").is("approved").Plan, "c.txt")
}

func TestCancelDuringAnAnswerReachesTheModel(t *testing.T) {
	h := newHost(t)
	h.submit(plan).waits()
	asked := h.hears("Why?")
	h.Cancel()
	h.explain(asked.ID, "Too late.").is("cancelled")
}

func TestAModelThatGivesNoAnswerIsReported(t *testing.T) {
	h := newHost(t)
	h.submit(plan).waits()
	asked := h.hears("Why?")
	h.wait().is("asked", "Why?")
	h.wait().waits()
	asked.Dropped("without answering")

	h.restart("--patience", "2s")
	h.wait().waits()
	h.admin.PutQuestion(h.SessionID, "Are you there?").Dropped("stopped waiting")
}

func TestAQuestionEndsAWaitAtOnce(t *testing.T) {
	h := newHost(t)
	h.submit(plan).waits()
	h.restart("--wait", "20s")
	heard := make(chan result)
	go func() {
		r, _ := h.try("wait", rig.Fields{"session": h.SessionID})
		heard <- r
	}()
	h.admin.PutQuestion(h.SessionID, "Why?")
	rig.Equal(t, (<-heard).State, "asked")
}
