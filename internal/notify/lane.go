package notify

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"planroom/internal/store"
)

const (
	// pollEvery is how soon a job that comes due, or that another replica left, is found.
	pollEvery = time.Second
	// inFlight is how many of a lane's jobs one replica does at once.
	inFlight = 32

	// attemptTime bounds an attempt. It is well inside claimTime, after which the
	// claimant counts as dead, so that two replicas never send at once.
	attemptTime = 10 * time.Second
	claimTime   = 20 * time.Second
	// graceTime is what an attempt still has at shutdown. One that is cut off may be repeated.
	graceTime = 2 * time.Second

	// A job that fails is tried again after a second, and then after twice as long each time, or as a
	// longer Retry-After asks, up to maxPause. It is abandoned at maxFailures, which takes about 8
	// hours.
	maxFailures = 20
	maxPause    = time.Hour
)

// lane is a queue of its own for each sort of job, so that a slow webhook delays no push.
type lane struct {
	do    func(ctx context.Context, j job, about notice) error
	woken chan struct{}
}

func newLane(do func(context.Context, job, notice) error) lane {
	return lane{do: do, woken: make(chan struct{}, 1)}
}

func (l lane) wake() {
	select {
	case l.woken <- struct{}{}:
	default:
	}
}

// notYetError puts a job off for so long, without counting a failure.
type notYetError time.Duration

func (notYetError) Error() string { return "it is not yet time" }

// errTaken means that another replica has the job, or has done it.
var errTaken = errors.New("the job is taken")

func (n *Notifier) runLane(ctx context.Context, name string) {
	lingering, cutOff := context.WithCancel(context.WithoutCancel(ctx))
	defer cutOff()
	var attempts errgroup.Group
	attempts.SetLimit(inFlight)
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	failing := false
	for ctx.Err() == nil {
		err := n.startDue(ctx, name, func(id string) {
			attempts.Go(func() error { n.attempt(lingering, id); return nil })
		})
		if err != nil && !failing && ctx.Err() == nil {
			n.cfg.Logger.Warn("notifications are falling behind", "channel", name, "error", err)
		}
		failing = err != nil
		select {
		case <-ctx.Done():
		case <-ticker.C:
		case <-n.lanes[name].woken:
		}
	}
	defer time.AfterFunc(graceTime, cutOff).Stop()
	_ = attempts.Wait() // attempts log their own errors
}

// startDue calls start for each of a lane's jobs that is due.
func (n *Notifier) startDue(ctx context.Context, name string, start func(id string)) error {
	query, now := store.Query{List: name, Limit: inFlight}, time.Now()
	for {
		jobs, next, err := n.jobs.List(ctx, query)
		for _, j := range jobs {
			if j.Due.After(now) || ctx.Err() != nil {
				return nil
			}
			start(j.id())
		}
		if err != nil || next == "" {
			return err
		}
		query.After = next
	}
}

// attempt claims a job, does it, and stores what came of it. If the store fails
// meanwhile, the claim lapses and the job is due again.
func (n *Notifier) attempt(ctx context.Context, id string) {
	working, stop := context.WithTimeout(ctx, attemptTime)
	defer stop()
	claimed, err := n.claim(working, id)
	if err != nil {
		return
	}
	about, outcome := n.noticeOf(working, claimed)
	if outcome == nil {
		outcome = n.lanes[claimed.Lane].do(working, claimed, about)
	}

	storing, stop := context.WithTimeout(context.WithoutCancel(ctx), claimTime-attemptTime)
	defer stop()
	next := n.after(claimed, outcome)
	_, err = n.jobs.Update(storing, id, func(j *job, _ bool) error {
		if j.Claim != claimed.Claim {
			return errTaken
		}
		if errors.Is(outcome, errMoot) {
			return store.ErrDiscard
		}
		*j = next
		return nil
	})
	if err != nil && !errors.Is(err, errTaken) {
		n.cfg.Logger.Warn("a notification may be repeated", "channel", claimed.Lane, "session", claimed.Session, "error", err)
	}
}

func (n *Notifier) claim(ctx context.Context, id string) (job, error) {
	return n.jobs.Update(ctx, id, func(j *job, _ bool) error {
		if j.Due.IsZero() || j.Due.After(time.Now()) {
			return errTaken
		}
		j.Due, j.Claim = time.Now().Add(claimTime), rand.Text()
		return nil
	})
}

// after returns a job as an attempt leaves it.
func (n *Notifier) after(j job, outcome error) job {
	j.Claim, j.Due = "", time.Time{}
	if outcome == nil || errors.Is(outcome, errMoot) {
		return j
	}
	if pause, ok := errors.AsType[notYetError](outcome); ok {
		j.Due, j.Held = time.Now().Add(time.Duration(pause)), true
		return j
	}
	j.Failures++
	log := n.cfg.Logger.With("channel", j.Lane, "session", j.Session, "failures", j.Failures, "error", outcome)
	if j.Failures >= maxFailures {
		n.cfg.Count(j.Lane, "abandoned")
		log.Error("notification abandoned")
		return j
	}
	pause := time.Second << (j.Failures - 1)
	if refusal, ok := errors.AsType[statusError](outcome); ok {
		pause = max(pause, refusal.retryAfter)
	}
	pause = min(pause, maxPause)
	j.Due = time.Now().Add(pause)
	log.Warn("notification failed", "retry_in", pause)
	return j
}
