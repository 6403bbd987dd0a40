package faults

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"planroom/internal/e2e/rig"
	"planroom/internal/store/redis/redistest"
	"planroom/internal/wire"
	"planroom/planmode"
)

var (
	seed      = flag.Uint64("seed", 1, "seed of the faults and of the load")
	decisions = flag.Int("decisions", 1000, "least number of contested decisions")
)

const (
	// calm is the least number of contests that begin between two faults.
	calm = sessions
	// A long run starts afresh after each stretch of decisions. Otherwise the test's memory would
	// grow with the run, and so would the time that Redis takes to load after each kill.
	stretch = 10_000
	// mostFaults bounds those of a stretch, since each takes its time however short the run.
	mostFaults = 18
)

// fault breaks something under load, waits for proof that it broke, and mends it.
type fault struct {
	name   string
	inject func(victim int)
}

func faultsOf(c cluster, redis *redistest.Server, l *load) []fault {
	// What marks the append of a decision, on its way to Redis.
	const decision = `"response_digest"`
	kill := func(victim int) {
		c[victim].Kill()
		if status := c[victim].Wait(); status != -1 {
			l.t.Fatalf("a replica had ended by itself, with status %d", status)
		}
		l.untilMore("a request to meet the dead replica", &l.broken[victim])
		l.advance(calm / 2)
		c[victim].link.Mend()
		c[victim].Restart()
	}
	return []fault{
		{"kill -9 of a replica", kill},
		{"kill -9 of a replica whose script has just run", func(victim int) {
			l.until("a decision's script to run", c[victim].link.CutAfter(decision))
			kill(victim)
		}},
		{"kill -9 of Redis", func(victim int) {
			redis.Kill()
			l.untilMore("a 503", &l.unavailable[victim])
			redis.Restart()
		}},
		{"cut between a replica and Redis", func(victim int) {
			c[victim].link.Cut()
			l.untilMore("a 503", &l.unavailable[victim])
			c[victim].link.Mend()
		}},
		{"lost replies from Redis", func(victim int) {
			// Several, since some of these scripts only report a conflict.
			for range 6 {
				l.until("a note's script to run", c[victim].link.LoseReply(notePrefix))
				l.until("a decision's script to run", c[victim].link.LoseReply(decision))
			}
		}},
		{"cut between clients and a replica that has just answered", func(victim int) {
			l.until("a response to be answered", l.fronts[victim].CutAfter("/responses"))
			l.advance(calm / 2)
			l.fronts[victim].Mend()
		}},
	}
}

func TestNothingIsLostUnderFaults(t *testing.T) {
	t.Logf("seed %d", *seed)
	for done := 0; done < *decisions; done += stretch {
		t.Run(fmt.Sprint("from ", done), func(t *testing.T) {
			t.Parallel() // one uses the processor while another waits out a fault
			runStretch(t, *seed+uint64(done), min(stretch, *decisions-done))
		})
	}
}

// runStretch makes at least so many decisions on a new cluster, under every kind of fault, and checks them.
func runStretch(t *testing.T, seed uint64, decisions int) {
	c, redis := newCluster(t)
	l := startLoad(t, c, seed)

	faults, random := faultsOf(c, redis, l), rand.New(rand.NewPCG(seed, 0))
	injected := map[string]int{}
	for n := 0; n < len(faults) || l.given < decisions; n++ {
		if n%len(faults) == 0 {
			random.Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
		}
		c.awaitStore()
		l.advance(max(calm, decisions/mostFaults))
		f := faults[n%len(faults)]
		f.inject(random.IntN(replicas))
		injected[f.name]++
	}
	l.finish()
	c.awaitStore()

	cold := serve(t, redis.URL).Admin
	var events, reconnects int
	for i, s := range l.sessions {
		log := cold.Transcript(s.id)
		events += len(log)
		if s.checkNotes(log); s.onSteps {
			s.checkRounds(log)
		} else {
			s.checkDecisions(log)
			s.checkFacts(cold, c[i%replicas].Admin)
		}
		if diff := cmp.Diff(c[i%replicas].Admin.Session(s.id), cold.Session(s.id), cmpopts.IgnoreFields(wire.Session{}, "URL")); diff != "" {
			t.Errorf("%s differs (-live +cold):\n%s", s.id, diff)
		}
		for _, w := range s.watchers {
			reconnects += w.expect(log, 0).sockets - 1
		}
	}
	if reconnects == 0 {
		t.Error("no watcher had to reconnect")
	}
	if min(l.moves[undo], l.moves[redo], l.moves[accept]) == 0 {
		t.Errorf("some kind of move never won: %v", l.moves)
	}
	watchInbox(t, c[0].URL).awaitWaiting(0)

	t.Logf("%d sessions, %d contested decisions, %d events, %d broken requests, %d 503s, %d reconnects",
		sessions, l.given, events, l.broken.sum(), l.unavailable.sum(), reconnects)
	t.Logf("%d undos, %d redos and %d acceptances won", l.moves[undo], l.moves[redo], l.moves[accept])
	for _, f := range faults {
		t.Logf("%d × %s", injected[f.name], f.name)
	}
}

// checkDecisions checks that the log holds each call, its winner and its end,
// once and in order, and that clients were told nothing else.
func (s *session) checkDecisions(log []planmode.Event) {
	var want, got []string
	for _, c := range s.contests {
		if !linearizable(c.history) {
			s.t.Errorf("%s of %s is not linearizable:\n%+v", c.id, s.id, c.history)
		}
		want = append(want,
			fmt.Sprintln(c.event, c.id, ""),
			fmt.Sprintln(planmode.ResponseName(c.event), c.id, c.winner),
			fmt.Sprintln(planmode.EventCallClosed, c.id, ""))
	}
	for i, e := range log {
		if e.Seq != uint64(i)+1 {
			s.t.Fatalf("event %d of %s is numbered %d", i+1, s.id, e.Seq)
		}
		about, err := planmode.PayloadOf[planmode.Response](e)
		rig.Must(s.t, err)
		if about.ToolCallID != "" {
			got = append(got, fmt.Sprintln(e.Name, about.ToolCallID, about.Feedback))
		}
	}
	if len(want) == 0 || !slices.Equal(got, want) {
		s.t.Errorf("the log of %s has\n%s\nbut its clients were told of\n%s", s.id, got, want)
	}
}

// checkNotes checks that a note is stored once if it was acknowledged, and never twice.
func (s *session) checkNotes(log []planmode.Event) {
	stored := messages(s.t, log)
	for text, acknowledged := range s.notes {
		if n := stored[text]; n > 1 || acknowledged && n == 0 {
			s.t.Errorf("%q is in %s %d times; acknowledged: %t", text, s.id, n, acknowledged)
		}
	}
}

// checkFacts checks that each review has one fact, which names its winner, on a cold replica as on a live one.
func (s *session) checkFacts(cold, live *rig.Client) {
	if a, b := facts(cold, s.id), facts(live, s.id); a != b {
		s.t.Errorf("the plan facts of %s are\n%s\ncold, and live\n%s", s.id, a, b)
	}
	var want, got []string
	for _, c := range s.contests {
		if c.event == planmode.EventExitPlanMode {
			want = append(want, fmt.Sprintln(c.id, c.winner))
		}
	}
	for _, fact := range cold.In(s.id).Facts() {
		got = append(got, fmt.Sprintln(fact.ToolCallID, fact.Review.Feedback))
	}
	if !slices.Equal(got, want) {
		s.t.Errorf("the plan facts of %s have\n%s\nbut its clients were told of\n%s", s.id, got, want)
	}
}
