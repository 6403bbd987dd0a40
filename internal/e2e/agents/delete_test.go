//go:build unix

package agents_test

import (
	"net/http"
	"testing"
)

func (s session) delete() {
	s.t.Helper()
	s.admin.Do(http.MethodDelete, "/sessions/"+s.SessionID, nil, nil)
}

func TestDeletingASessionEndsItsCommandAndNotItsRunner(t *testing.T) {
	w := newWorld(t)
	s, awaitEnd := w.midStep()
	s.delete()
	awaitEnd()
	w.runner.Await("was deleted")

	w.propose(planOf("echo new >> runs")).approve("auto").rest()
	w.ExpectFile("runs", "ran\nnew\n")
}

func TestDeletingASessionIsNoApprovalOfItsReview(t *testing.T) {
	d := newDesk(t)
	for _, flags := range [][]string{nil, {"--run"}} {
		review, s := d.review(planOf("echo ran >> runs"), flags...)
		s.Question("exit_plan_mode")
		s.delete()
		expectExit(t, review, 2, "")
	}
	d.ExpectFile("runs", "")
}
