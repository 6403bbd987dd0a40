package storetest

import (
	"slices"
	"sync"
	"time"

	"planroom/internal/store"
)

// patience is how long a bus has to deliver something.
const patience = 30 * time.Second

func busTests() []test {
	return []test{
		{"Bus/reaches every subscriber on every replica", busReaches},
		{"Bus/keeps topics apart", busApart},
		{"Bus/does not pass an empty message off as a loss", busEmpty},
		{"Bus/stops one subscriber alone", busStops},
		{"Bus/lets a receiver use the bus", busReentrant},
		{"Bus/is safe for concurrent use", busConcurrent},
	}
}

// listener keeps what a subscription receives, apart from notices of loss.
type listener struct {
	stop func()

	mu       sync.Mutex
	messages []string
}

func (f *fixture) listen(bus store.Bus, topic string) *listener {
	l := &listener{}
	l.stop = sync.OnceFunc(bus.Subscribe(topic, func(message []byte) {
		l.mu.Lock()
		defer l.mu.Unlock()
		if message != nil {
			l.messages = append(l.messages, string(message))
		}
	}))
	f.Cleanup(l.stop)
	return l
}

func (l *listener) heard() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Compact(slices.Sorted(slices.Values(l.messages)))
}

// publishUntilHeard repeats a message until all the listeners have it, since a bus may lose it.
func (f *fixture) publishUntilHeard(topic, message string, listeners ...*listener) {
	f.Helper()
	deadline, again := time.After(patience), time.Tick(10*time.Millisecond)
	deaf := func(l *listener) bool { return !slices.Contains(l.heard(), message) }
	for {
		f.db.Publish(topic, []byte(message))
		if !slices.ContainsFunc(listeners, deaf) {
			return
		}
		select {
		case <-again:
		case <-deadline:
			f.Fatalf("%q on topic %q never reached everyone", message, topic)
		}
	}
}

func busReaches(f *fixture) {
	f.publishUntilHeard("topic", string(everyByte()), f.listen(f.db, "topic"), f.listen(f.db, "topic"), f.listen(f.replica(), "topic"))
}

func busApart(f *fixture) {
	replica, listeners := f.replica(), map[string]*listener{}
	for _, topic := range awkwardNames() {
		listeners[topic] = f.listen(replica, topic)
	}
	f.db.Publish("unheard", []byte("unheard"))
	for topic, l := range listeners {
		f.publishUntilHeard(topic, topic, l)
	}
	for topic, l := range listeners {
		f.equal("messages", l.heard(), []string{topic})
	}
}

func busEmpty(f *fixture) {
	f.publishUntilHeard("topic", "", f.listen(f.db, "topic"), f.listen(f.replica(), "topic"))
}

func busStops(f *fixture) {
	replica := f.replica()
	stopped, staying := f.listen(replica, "topic"), f.listen(replica, "topic")
	f.publishUntilHeard("topic", "before", stopped, staying)
	stopped.stop()
	f.publishUntilHeard("topic", "after", staying)
	f.publishUntilHeard("topic", "later", staying)
	f.equal("messages", stopped.heard(), []string{"before"})

	staying.stop()
	f.publishUntilHeard("topic", "anew", f.listen(replica, "topic"))
}

func busReentrant(f *fixture) {
	replica := f.replica()
	f.Cleanup(replica.Subscribe("in", func(message []byte) {
		replica.Subscribe("in", func([]byte) {})()
		replica.Publish("out", message)
	}))
	f.publishUntilHeard("in", "relayed", f.listen(f.db, "out"))
}

func busConcurrent(f *fixture) {
	steady := f.listen(f.replica(), "topic")
	f.together(8, func(db store.Store, i int) error {
		for range 50 {
			stop := db.Subscribe("topic", func([]byte) {})
			db.Publish("topic", number(i))
			stop()
		}
		return nil
	})
	f.publishUntilHeard("topic", "still subscribed", steady)
}
