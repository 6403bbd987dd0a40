package pages

import (
	"net/http"
	"strconv"

	"planroom/internal/bookmark"
	"planroom/internal/session"
	"planroom/planmode"
	"planroom/server/auth"
	"planroom/server/reply"
	"planroom/views"
)

// noteRead remembers that the caller was shown a revision. A page is worth more
// than its bookmark, so it is served even if this fails.
func (p *Pages) noteRead(r *http.Request, plan, revision int) {
	if err := p.addBookmark(r, plan, revision); err != nil {
		reply.Log(r).Debug("cannot store a bookmark", "error", err)
	}
}

// addBookmark keeps nothing for a guest, who has no account to keep it under.
func (p *Pages) addBookmark(r *http.Request, plan, revision int) error {
	caller := auth.Caller(r)
	if caller.IsGuest() {
		return nil
	}
	return p.bookmarks.Add(r.Context(), caller.UserID, bookmark.Plan{Session: r.PathValue("id"), Number: plan}, revision)
}

// readLive takes a page's word that it has shown a revision which came over its socket.
func (p *Pages) readLive(r *http.Request, f form) (string, error) {
	state, err := p.sessions.Get(r.Context(), auth.Caller(r), r.PathValue("id"))
	if err != nil {
		return "", err
	}
	// One that has been replaced already was hardly read.
	if plan := state.Plan; plan != nil && f.Get("plan") == strconv.Itoa(plan.Number) && f.Get("revision") == strconv.Itoa(plan.Revision) {
		err = p.addBookmark(r, plan.Number, plan.Revision)
	}
	return views.SessionPath(state.ID), err
}

// lastRead returns the latest revision before to that the caller was shown, wrote or decided on, or zero.
// The last two are looked for only among a few, since each has to be read.
func (p *Pages) lastRead(r *http.Request, revisions session.Revisions, to int) (revision int, err error) {
	caller := auth.Caller(r)
	var shown []int
	if !caller.IsGuest() {
		if shown, err = p.bookmarks.Read(r.Context(), caller.UserID, bookmark.Plan{Session: r.PathValue("id"), Number: revisions.Plan}); err != nil {
			return 0, err
		}
	}
	for _, n := range shown {
		if n < to {
			revision = max(revision, n)
		}
	}
	const few = 8
	for n := to - 1; n > max(revision, to-1-few); n-- {
		f, err := revisions.Fact(r.Context(), n)
		decided := f.Review.By.ID == caller.Actor.ID && f.Review.State != planmode.ReviewCancelled
		if err != nil || decided || f.Writer().ID == caller.Actor.ID {
			return n, err
		}
	}
	return revision, nil
}
