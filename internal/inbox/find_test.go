package inbox_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"testing"

	"planroom/internal/inbox"
	"planroom/internal/session"
	"planroom/internal/store"
	"planroom/planmode"
)

func TestASearchIsBoundedAndGoesOnWhereItGaveUp(t *testing.T) {
	f := newFixture(t)
	oldest := must(f.sessions.Create(t.Context(), f.bot, session.Draft{Title: "Wanted"})).ID
	in := f.inbox(f.sessions)
	f.waiting(in)
	var creating sync.WaitGroup
	for range inbox.MostSearched + 50 {
		creating.Go(func() { must(f.sessions.Create(t.Context(), f.bot, session.Draft{})) })
	}
	creating.Wait()

	looked := 0
	search := inbox.Search{Limit: 5, Keep: func(l inbox.Line) bool { looked++; return l.Title == "Wanted" }}
	first := must(in.Find(t.Context(), "owner", search))
	if len(first.Lines) != 0 || !first.GaveUp || looked != inbox.MostSearched {
		t.Fatalf("after looking at %d, it found %+v", looked, first)
	}
	search.Cursor = first.Next
	if rest := must(in.Find(t.Context(), "owner", search)); len(rest.Lines) != 1 || rest.Lines[0].ID != oldest || rest.Next != "" || rest.GaveUp {
		t.Errorf("going on found %+v", rest)
	}
}

func TestPagesOfASearchHoldEachMatchOnce(t *testing.T) {
	f := newFixture(t)
	var all []string
	for range 12 {
		all = append(all, f.ask(nil))
	}
	want := slices.Sorted(slices.Values([]string{all[0], all[1], all[5], all[6], all[7], all[11]}))
	for _, shelf := range []inbox.Shelf{inbox.Unarchived, inbox.Waiting} {
		search := inbox.Search{Shelf: shelf, Limit: 2, Keep: func(l inbox.Line) bool { return slices.Contains(want, l.ID) }}
		var got []string
		for range len(want) / search.Limit {
			found := must(f.inbox(f.sessions).Find(t.Context(), "owner", search))
			for _, line := range found.Lines {
				got = append(got, line.ID)
			}
			search.Cursor = found.Next
		}
		if slices.Sort(got); !slices.Equal(got, want) || search.Cursor != "" {
			t.Errorf("shelf %d gave %v and cursor %q, want %v", shelf, got, search.Cursor, want)
		}
	}
}

// approve starts a session with an approved plan of one step, and then makes calls in it, each a name and its arguments.
func (f fixture) approve(calls ...[2]string) string {
	ctx := f.t.Context()
	id := must(f.sessions.Create(ctx, f.bot, session.Draft{Text: "Go", PlanMode: true})).ID
	call := func(key, name, arguments string) {
		must(f.sessions.Do(ctx, f.bot, id, planmode.MakeCall{Name: planmode.CallName(name), ToolCallID: key, Arguments: json.RawMessage(arguments)}))
	}
	call("review", "exit_plan_mode", `{"plan":"1. Build"}`)
	owner := session.Caller{Actor: planmode.Actor{ID: "owner", Kind: planmode.Person}, UserID: "owner"}
	verdict := planmode.Response{Ref: planmode.Ref{SessionID: id, ToolCallID: "review"}, Approved: new(true), Execution: planmode.Auto}
	must(f.sessions.Do(ctx, owner, id, must(planmode.NewRespond(planmode.EventExitPlanMode, verdict))))
	for i, c := range calls {
		call(fmt.Sprint("call-", i), c[0], c[1])
	}
	return id
}

func (f fixture) shelved(in *inbox.Inbox, shelf inbox.Shelf) (ids []string) {
	for _, line := range must(in.Find(f.t.Context(), "owner", inbox.Search{Shelf: shelf, Limit: 10})).Lines {
		ids = append(ids, line.ID)
	}
	return ids
}

func TestOnlyWhatRunsOrHasFailedIsShelvedSo(t *testing.T) {
	f := newFixture(t)
	next, fail := [2]string{"next_step", `{}`}, [2]string{"finish_step", `{"step":1,"status":"failed"}`}
	running, failed := f.approve(next), f.approve(next, fail)
	f.approve() // a client that wanted only the verdict
	f.approve(next, [2]string{"ask_user", `{"question":"Which?"}`})
	f.approve(next, [2]string{"finish_step", `{"step":1,"status":"completed"}`}) // and never ends its turn
	must(f.sessions.Do(t.Context(), f.bot, f.approve(next, fail), planmode.Cancel{}))

	in := f.inbox(f.sessions)
	for shelf, want := range map[inbox.Shelf]string{inbox.Running: running, inbox.Failed: failed} {
		if got := f.shelved(in, shelf); !slices.Equal(got, []string{want}) {
			t.Errorf("shelf %d holds %v, want only %s", shelf, got, want)
		}
	}
}

func TestLinesOfAnEarlierReleaseAreRewritten(t *testing.T) {
	f := newFixture(t)
	f.bot.Actor.Name = "Nightly"
	id := f.approve([2]string{"next_step", `{}`}, [2]string{"finish_step", `{"step":1,"status":"failed"}`})
	in := f.inbox(f.sessions)
	f.waiting(in)
	record := must(f.db.Get(t.Context(), "session", id))
	record.Value = fmt.Appendf(nil, `{"id":%q,"owner_id":"owner","plan_status":"running","steps":1}`, id)
	record.Lists = map[string]string{"user/owner": store.TimeKey(must(f.sessions.State(t.Context(), id)).UpdatedAt)}
	must(f.db.Put(t.Context(), record))
	if got := f.shelved(in, inbox.Failed); got != nil {
		t.Fatalf("the old line is already among the failed: %v", got)
	}

	changed, stopWatching := in.WatchUser("owner")
	defer stopWatching()
	ctx, stop := context.WithCancel(t.Context())
	var tidying sync.WaitGroup
	tidying.Go(func() { in.Tidy(ctx, 0) })
	<-changed
	stop()
	tidying.Wait()
	if got := must(in.Find(t.Context(), "owner", inbox.Search{Shelf: inbox.Failed, Limit: 1})).Lines; len(got) != 1 || got[0].Agent != "Nightly" {
		t.Errorf("the failed are %+v", got)
	}
}
