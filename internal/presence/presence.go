// Package presence knows who is watching each session, on every replica.
//
// A person is watching while they have a socket open, and looking while a page
// of theirs also keeps saying that it is in front of them. Nothing is stored,
// and nothing here authorises: replicas tell each other over the bus, and forget
// one that falls silent. A watcher costs a few map entries, and all the work is
// done in rounds on one goroutine.
//
// Each replica sends numbered reports of who came and went, so idle sockets add nothing to
// them. A gap in the numbers makes all replicas report afresh. To measure the memory of an
// idle watcher and the traffic of a replica, run "go test -v -run Idle" here.
package presence

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"planroom/internal/store"
	"planroom/internal/wire"
	"planroom/planmode"
)

const (
	// roundEvery is the least time between two frames of a session.
	roundEvery = 500 * time.Millisecond
	// lookLasts is how long a page's word holds. Pages repeat it every 10 s, so
	// this ends the look of a phone that fell asleep with its socket open.
	lookLasts = 25 * time.Second
	// mostNamed bounds a frame. Other watchers are only counted.
	mostNamed = 12
)

// seat is one person in one session.
type seat struct {
	Session string `json:"session"`
	Person  string `json:"person"`
}

// watcher is whoever has a seat, for as long as they have a socket anywhere.
type watcher struct {
	actor   planmode.Actor
	sockets int      // on this replica
	peers   []string // the other replicas on which they have any
}

// Tracker is one replica's knowledge. It is safe for concurrent use.
type Tracker struct {
	bus store.Bus
	id  string

	mu       sync.Mutex
	sessions map[string]map[string]*watcher // by session, then person
	looks    map[seat]time.Time             // when each ends
	changed  map[string]struct{}            // sessions that are due a frame
	gossip
}

// New returns a tracker, which hears of other replicas once [Tracker.Run] is called.
func New(bus store.Bus) *Tracker {
	return &Tracker{
		bus: bus, id: rand.Text(),
		sessions: map[string]map[string]*watcher{}, looks: map[seat]time.Time{}, changed: map[string]struct{}{},
		gossip: gossip{peers: map[string]*peer{}, untold: map[seat]struct{}{}},
	}
}

// Join counts a socket of a person's until leave is called, once.
func (t *Tracker) Join(session string, person planmode.Actor) (leave func()) {
	at := seat{session, person.ID}
	t.mu.Lock()
	defer t.mu.Unlock()
	w := t.seated(at, person)
	if w.sockets++; w.sockets == 1 {
		t.untold[at] = struct{}{}
	}
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if w.sockets--; w.sockets == 0 {
			t.untold[at] = struct{}{}
			t.vacate(at, w)
		}
	}
}

// Look tells every replica whether a person has a session in front of them. Of
// several pages the last to speak is believed.
func (t *Tracker) Look(session, personID string, looking bool) {
	t.publish(lookTopic, look{seat{session, personID}, looking})
}

// Looking reports whether a person has a session in front of them, through any
// replica. In doubt it says no.
func (t *Tracker) Looking(session, personID string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.sessions[session][personID] != nil && time.Now().Before(t.looks[seat{session, personID}])
}

// Run keeps in touch with the other replicas until ctx ends. It calls show for
// each session that is watched through this one, when its watchers may have changed.
func (t *Tracker) Run(ctx context.Context, show func(session string, frame wire.Presence)) {
	defer t.bus.Subscribe(reportTopic, t.hearReport)()
	defer t.bus.Subscribe(lookTopic, t.hearLook)()
	for tick := time.Tick(roundEvery); ; {
		t.mu.Lock()
		t.expire()
		r, due := t.nextReport()
		frames := t.frames()
		t.mu.Unlock()

		if due {
			t.publish(reportTopic, r)
		}
		for session, frame := range frames {
			show(session, frame)
		}
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
	}
}

// seated returns the watcher in a seat, whom it adds if need be.
func (t *Tracker) seated(at seat, actor planmode.Actor) *watcher {
	if t.sessions[at.Session] == nil {
		t.sessions[at.Session] = map[string]*watcher{}
	}
	w := t.sessions[at.Session][at.Person]
	if w == nil {
		w = &watcher{}
		t.sessions[at.Session][at.Person] = w
	}
	w.actor = actor
	t.changed[at.Session] = struct{}{}
	return w
}

// vacate removes a watcher who has no socket left.
func (t *Tracker) vacate(at seat, w *watcher) {
	if w.sockets > 0 || len(w.peers) > 0 {
		return
	}
	delete(t.sessions[at.Session], at.Person)
	if len(t.sessions[at.Session]) == 0 {
		delete(t.sessions, at.Session)
	}
	t.changed[at.Session] = struct{}{}
}

func (t *Tracker) expire() {
	now := time.Now()
	for at, end := range t.looks {
		if !now.Before(end) {
			delete(t.looks, at)
			t.changed[at.Session] = struct{}{}
		}
	}
	for id, p := range t.peers {
		if now.Sub(p.heardAt) > fadeAfter {
			t.forget(id)
		}
	}
}

// frames returns those that are due.
func (t *Tracker) frames() map[string]wire.Presence {
	frames := map[string]wire.Presence{}
	for session := range t.changed {
		var all []wire.Watcher
		local := false
		for person, w := range t.sessions[session] {
			_, looking := t.looks[seat{session, person}]
			all = append(all, wire.Watcher{Actor: w.actor, Looking: looking})
			local = local || w.sockets > 0
		}
		if local {
			slices.SortFunc(all, lookersFirst)
			frames[session] = wire.Presence{Type: wire.FramePresence, Count: len(all), Watchers: all[:min(len(all), mostNamed)]}
		}
	}
	clear(t.changed)
	return frames
}

func lookersFirst(a, b wire.Watcher) int {
	switch {
	case a.Looking == b.Looking:
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	case a.Looking:
		return -1
	}
	return 1
}
