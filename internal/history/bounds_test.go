package history

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"testing"
	"time"

	"planroom/internal/account"
	"planroom/internal/inbox"
	"planroom/internal/session"
	"planroom/internal/wire"
	"planroom/planmode"
)

// world makes up logs and lists too long to store in a test, and counts what
// is read. internal/e2e/api has the tests on real stores.
type world struct {
	// Each log has length events. Its plan is proposed at one seq, and completes at another.
	length, proposed, completed uint64
	// slow is how far behind the clock is that stamps everything after the proposal.
	slow     time.Duration
	sessions int

	eventsRead, sessionsRead int
}

func (w *world) service() Service { return Service{Sessions: w, Lists: w, People: w} }

func (w *world) at(seq uint64) time.Time {
	if seq > w.proposed {
		return time.Unix(int64(seq), 0).Add(-w.slow)
	}
	return time.Unix(int64(seq), 0)
}

func (w *world) Get(_ context.Context, _ session.Caller, id string) (planmode.State, error) {
	w.sessionsRead++
	return planmode.State{ID: id, Title: "<" + id + ">", Seq: w.length, Revisions: 1, Plan: &planmode.Plan{Number: 1, Status: planmode.PlanCompleted}}, nil
}

func (w *world) Facts(context.Context, session.Caller, string) ([]planmode.Fact, error) {
	return []planmode.Fact{{PlanNumber: 1, Revision: 1, CreatedAt: w.at(w.proposed)}}, nil
}

func (w *world) Events(_ context.Context, _ string, page session.Page) (events []planmode.Event, more bool, err error) {
	for seq := page.After + 1; seq <= w.length && len(events) < page.Limit; seq++ {
		e := planmode.Event{Seq: seq, At: w.at(seq), Name: planmode.EventAssistantMessage}
		switch seq {
		case w.proposed:
			e.Name, e.Payload = planmode.EventExitPlanMode, json.RawMessage(`{"plan_number":1,"revision":1}`)
		case w.completed:
			e.Name, e.Payload = planmode.EventPlanProgress, json.RawMessage(`{"status":"completed"}`)
		}
		events = append(events, e)
	}
	w.eventsRead += len(events)
	return events, false, nil
}

func (*world) Diff(_ context.Context, _ session.Caller, _ string, q session.DiffQuery) (planmode.Diff, session.DiffQuery, error) {
	return planmode.Diff{}, q, nil
}

func (w *world) Every(_ context.Context, _ planmode.Actor, after inbox.Place, limit int) (places []inbox.Place, more bool, err error) {
	last, _ := strconv.Atoi(after.Session())
	for n := last + 1; n <= min(w.sessions, last+limit); n++ {
		places = append(places, inbox.Place(fmt.Sprint("\x00", n)))
	}
	return places, last+limit < w.sessions, nil
}

func (*world) User(context.Context, string) (account.User, error) { return account.User{}, nil }

func (w *world) record(t *testing.T) wire.Record {
	t.Helper()
	record, err := w.service().Plan(t.Context(), session.Caller{}, "s", 1)
	if err != nil {
		t.Fatal(err)
	}
	return record
}

func TestARecordReadsOnlyItsOwnPartOfTheLog(t *testing.T) {
	w := &world{length: 1_000_000, proposed: 500_000, completed: 500_010}
	if record := w.record(t); record.EndedAt.IsZero() || w.eventsRead > 300 {
		t.Errorf("read %d events, for a plan that ended at %v", w.eventsRead, record.EndedAt)
	}
}

func TestARecordSurvivesClocksThatDisagree(t *testing.T) {
	w := &world{length: 1000, proposed: 100, completed: 110, slow: 10 * time.Minute}
	if record := w.record(t); len(record.Timeline) != 1 || record.EndedAt.IsZero() {
		t.Errorf("got %+v", record)
	}
}

func TestARecordSaysWhenItStopsShort(t *testing.T) {
	w := &world{length: 1_000_000, proposed: 1, completed: 1_000_000}
	if record := w.record(t); !record.Partial || record.Status != "completed" || w.eventsRead > 132_000 {
		t.Errorf("read %d events, and got %+v", w.eventsRead, record)
	}
}

func TestASearchStopsSaysSoAndGoesOn(t *testing.T) {
	w, q := &world{sessions: 1200}, Query{Text: "<1200>", Limit: 20}
	for request := 1; request <= 3; request++ {
		before, last := w.sessionsRead, request == 3
		found, err := w.service().Search(t.Context(), session.Caller{}, q)
		if err != nil || w.sessionsRead-before > 512 || found.Incomplete == last || (len(found.Results) == 1) != last {
			t.Fatalf("request %d read %d sessions, and got %+v (%v)", request, w.sessionsRead-before, found, err)
		}
		q.Cursor = found.NextCursor
	}
	if w.sessionsRead != w.sessions || q.Cursor != "" {
		t.Errorf("read %d sessions of %d, and the cursor is %q", w.sessionsRead, w.sessions, q.Cursor)
	}
}
