//go:build unix

package agents_test

import (
	"testing"

	"planroom/internal/e2e/rig"
)

func TestReviewPrintsComments(t *testing.T) {
	d, plan := newDesk(t), planOf("echo ran")
	for _, flags := range [][]string{nil, {"--run"}} {
		p, s := d.review(plan, flags...)
		s.admin.Comment(s.SessionID, "exit_plan_mode", "Do it", "Do what?")
		s.Answer("exit_plan_mode", rig.Fields{"approved": false})
		if code := p.Wait(); code != 1 {
			t.Errorf("%v: exit status %d, want 1", flags, code)
		}
		rig.Contains(t, p.Stdout(), "> Do it\n")
		rig.Contains(t, p.Stdout(), "Do what?")

		p, s = d.review(plan, flags...)
		s.admin.Comment(s.SessionID, "exit_plan_mode", "Do it", "Gently.")
		s.approve("auto")
		expectExit(t, p, 0, plan)
		rig.Contains(t, p.Stderr(), "> Do it\n")
		rig.Contains(t, p.Stderr(), "Gently.")
	}
}

func TestRunbookNeverTakesACommentForAPlan(t *testing.T) {
	w := newWorld(t)
	s := w.propose(planOf("echo first >> runs"))
	s.admin.Comment(s.SessionID, "exit_plan_mode", "Do it", planOf("echo comment >> runs"))
	s.Answer("exit_plan_mode", rig.Fields{"approved": false})
	rig.Contains(t, s.rest().text("assistant_message"), "cannot rewrite")

	revised := planOf("echo second >> runs")
	s.Post("messages", rig.Fields{"text": revised})
	s.Answer("exit_plan_mode", rig.Fields{"approved": false, "feedback": revised + "\nMind the gap.\n"})
	if got := s.Question("exit_plan_mode").Payload["plan"]; got != revised+"\nMind the gap.\n" {
		t.Errorf("the revision is %q, which is not the feedback alone", got)
	}
}
