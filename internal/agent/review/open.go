package review

import (
	"context"
	"errors"
	"fmt"
	"time"

	"planroom/internal/wire"
	"planroom/planmode"
)

// releaseTime bounds the request that gives up a review's hold. It is short, since a hold that is
// not released only delays the next process.
const releaseTime = 2 * time.Second

var errTakenOver = errors.New("another process has taken this review over, while this one could not be reached")

// open finds the round's session, or creates it.
func (rd *round) open(ctx context.Context) error {
	opened, err := rd.Client.OpenReview(ctx, wire.OpenReview{
		Process: rd.process, Subject: planmode.Subject{File: rd.file, Title: rd.title()},
		PlanSHA256: planmode.TextSum(rd.plan), SessionID: rd.SessionID, New: rd.New,
	})
	if planmode.CodeOf(err) == planmode.CodeNotFound {
		opened.Session, err = rd.openWithoutContinuing(ctx)
	}
	switch {
	case errors.Is(context.Cause(ctx), errSilent):
		return errSilent
	case ctx.Err() != nil:
		return errNotUp
	case err != nil:
		return err
	case opened.PassedOver:
		fmt.Fprintln(rd.Stderr, "Another process is waiting on a review of this file, so this is a new one.")
	}
	rd.state, rd.session = opened.Session, rd.Client.Session(opened.Session.ID)
	return nil
}

// openWithoutContinuing is for a server that lacks the route, or else the session that was named.
// Its session has no review, so nothing is held or collected there.
func (rd *round) openWithoutContinuing(ctx context.Context) (wire.Session, error) {
	const tooOld = "%s needs a server that can continue a review, and this server's release cannot; upgrade it"
	switch {
	case rd.SessionID != "":
		if _, err := rd.Client.Session(rd.SessionID).Brief(ctx); err != nil {
			return wire.Session{}, fmt.Errorf("--session %s: %w A review belongs to the token that began it", rd.SessionID, err)
		}
		return wire.Session{}, fmt.Errorf(tooOld, "--session")
	case rd.Wait != nil:
		return wire.Session{}, fmt.Errorf(tooOld, "--wait")
	}
	return rd.Client.Create(ctx, wire.NewSession{Title: rd.title(), PlanMode: true})
}

// hold keeps other processes off the review until release is called. The context ends if one takes it over.
func (rd *round) hold(ctx context.Context) (held context.Context, release func()) {
	if rd.state.Review == nil {
		return ctx, func() {}
	}
	held, lose := context.WithCancelCause(ctx)
	// The hold outlasts a signal, so that it covers the withdrawal which follows.
	holding, stop := context.WithCancel(context.WithoutCancel(ctx))
	done := make(chan struct{})
	go func() {
		defer close(done)
		// Any other refusal, such as of a deleted session, meets the round's own requests too.
		if err := rd.session.Hold(holding, rd.process); planmode.CodeOf(err) == planmode.CodeWrongState {
			lose(errTakenOver)
		}
	}()
	return held, func() {
		stop()
		<-done
		lose(nil)
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseTime)
		defer cancel()
		_ = rd.session.Release(ctx, rd.process)
	}
}
