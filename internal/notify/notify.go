// Package notify tells people that a call waits for them, that a plan has finished or failed,
// or that a comment is for them: by Web Push to their devices, and by webhook to the team's chat.
//
// All that is to be sent is a job in the store, written before the outbox entry
// behind it is settled. So a crash loses nothing, and no decision or list waits
// for the network. Any replica may claim a job, and one at a time succeeds. A job
// holds only ids: whether to send, and what, is decided anew at each attempt.
//
// The outbox shows only a session's latest state, so the state keeps its last few
// milestones (a plan finished, an attempt failed) and pings (a remark that someone is to
// hear of), in [planmode.News]. A remark's event holds the accounts that its mentions meant,
// and who is told. Each milestone and ping becomes one job, named by its seq. The job is kept
// until the news is too old to send, so that it is never made twice (news.go).
package notify

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"sync"
	"time"

	"planroom/internal/store"
	"planroom/planmode"
)

// Sessions is where waiting calls and news are looked up.
type Sessions interface {
	State(ctx context.Context, id string) (planmode.State, error)
}

// Devices knows which browsers are signed in.
type Devices interface {
	// Verify returns a refusal once a credential, or its account, has ended.
	Verify(ctx context.Context, credentialID string) error
}

// Options are what the operator chooses. The zero value sends push to the known services.
type Options struct {
	PushServices Services
	// PushContact is empty for the server's own name.
	PushContact Contact
	// Webhook is nil if there is none.
	Webhook *Webhook
}

// Config configures a [Notifier]. All but Options is required.
type Config struct {
	Options
	Store     store.Records
	Sessions  Sessions
	Devices   Devices
	PublicURL *url.URL
	Logger    *slog.Logger

	// Looking reports whether a person has a session in view, on any replica.
	Looking func(sessionID, userID string) bool
	// Unseen returns, by the seq of a session's remark, the ids of those who have yet to see it.
	Unseen func(ctx context.Context, sessionID string) (map[uint64][]string, error)
	// Count is told of each attempt to deliver.
	Count func(channel, outcome string)
}

// Notifier is safe for concurrent use, and any number may share a store.
type Notifier struct {
	cfg           Config
	client        *http.Client
	jobs          store.Table[job]
	subscriptions store.Table[subscription]
	keys          store.Table[vapidKeys]
	beginning     store.Table[time.Time]
	lanes         map[string]lane
}

// New returns a notifier, which sends once [Notifier.Run] is called.
func New(cfg Config) *Notifier {
	n := &Notifier{
		cfg:    cfg,
		client: newClient(),
		// The kinds are part of the stored format.
		jobs:          store.Table[job]{Records: cfg.Store, Kind: "notice", Lists: job.lists},
		subscriptions: store.Table[subscription]{Records: cfg.Store, Kind: "subscription", Lists: subscription.lists},
		keys:          store.Table[vapidKeys]{Records: cfg.Store, Kind: "vapid"},
		beginning:     store.Table[time.Time]{Records: cfg.Store, Kind: "news"},
	}
	n.lanes = map[string]lane{laneAudience: newLane(n.findAudience), lanePush: newLane(n.push)}
	if cfg.Webhook != nil {
		n.lanes[laneWebhook] = newLane(n.callWebhook)
	}
	return n
}

// Note queues a session's waiting calls and its news. It only uses the store, and
// may be repeated, on any replica and with a state that is out of date.
func (n *Notifier) Note(ctx context.Context, state planmode.State) error {
	if state.Deleted {
		return nil
	}
	return errors.Join(n.noteNews(ctx, state), n.noteCalls(ctx, state))
}

func (n *Notifier) noteCalls(ctx context.Context, state planmode.State) error {
	if len(state.Pending) == 0 {
		return nil
	}
	subscribed, err := n.subscriptions.Count(ctx, listAll)
	if err != nil {
		return err
	}
	for _, about := range callNotices(state) {
		if n.cfg.Webhook.hears(about.event) {
			err = errors.Join(err, n.enqueue(ctx, newJob(laneWebhook, about)))
		}
		if subscribed > 0 {
			// With the seq, it runs again after a change, which may have let someone in.
			j := newJob(laneAudience, about)
			j.Seq = state.Seq
			err = errors.Join(err, n.enqueue(ctx, j))
		}
	}
	return err
}

// Run does the jobs until ctx ends. Every replica runs it.
func (n *Notifier) Run(ctx context.Context) {
	var lanes sync.WaitGroup
	for name := range n.lanes {
		lanes.Go(func() { n.runLane(ctx, name) })
	}
	lanes.Wait()
	n.client.CloseIdleConnections()
}
