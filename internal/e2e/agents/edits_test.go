//go:build unix

package agents_test

import (
	"net/http"
	"testing"

	"planroom/internal/e2e/rig"
	"planroom/planmode"
)

func TestRunbookSubmitsTheEditsThatAPlanWasSentBackWith(t *testing.T) {
	// With no list and no heading, this would pass for a remark if it came as a message.
	const edited = "Just this:\n\n```sh\necho edited >> runs\n```\n"
	w := newWorld(t)
	s := w.propose(planOf("echo proposed >> runs"))
	s.Answer("exit_plan_mode", rig.Fields{"approved": false, "plan": edited})
	s.approve("auto").rest()
	w.ExpectFile("runs", "edited\n")

	var record struct{ Revisions []planmode.Fact }
	w.admin.Do(http.MethodGet, "/sessions/"+s.SessionID+"/record/1", nil, &record)
	if len(record.Revisions) != 2 {
		t.Fatalf("there are %d revisions, want 2", len(record.Revisions))
	}
	for _, fact := range record.Revisions {
		if fact.Author.Kind != planmode.Agent || fact.WrittenBy.Kind != planmode.Person {
			t.Errorf("revision %d has the author %+v, and is written by %+v", fact.Revision, fact.Author, fact.WrittenBy)
		}
	}
}
