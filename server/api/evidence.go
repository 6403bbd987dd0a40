package api

import (
	"cmp"
	"fmt"
	"io"
	"net/http"

	"planroom/internal/filediff"
	"planroom/internal/session"
	"planroom/internal/wire"
	"planroom/planmode"
	"planroom/server/auth"
	"planroom/server/reply"
	"planroom/server/route"
)

// evidenceRoutes take in what an agent did to its workspace, and give it back to reviewers.
func (a *API) evidenceRoutes() []route.Route {
	const one = wire.Prefix + "/sessions/{id}"
	return []route.Route{
		{Pattern: "POST " + one + "/setup", Handler: ok(command[planmode.Declare](a, theHead))},
		{Pattern: "POST " + one + "/evidence", Handler: ok(command[planmode.ReportEvidence](a, theHead))},
		{Pattern: "GET " + one + "/diff", Guests: true, Handler: ok(a.listChanges)},
		{Pattern: "GET " + one + "/diff.patch", Guests: true, Handler: a.downloadPatch},
		{Pattern: "GET " + one + "/pull-request.md", Guests: true, Handler: a.downloadPullRequest},
	}
}

func (a *API) diff(r *http.Request, caller session.Caller) (planmode.Diff, error) {
	query, err := reply.DiffQuery(r)
	if err != nil {
		return planmode.Diff{}, err
	}
	diff, _, err := a.Sessions.Diff(r.Context(), caller, r.PathValue("id"), query)
	return diff, err
}

func (a *API) listChanges(r *http.Request, caller session.Caller) (any, error) {
	diff, err := a.diff(r, caller)
	return wire.Diff{Files: planmode.Listing(diff.Files), Outside: planmode.Listing(diff.Outside), Doubts: diff.Doubts}, err
}

// downloadPatch refuses where nothing was tracked, since an empty patch would say that nothing changed.
func (a *API) downloadPatch(w http.ResponseWriter, r *http.Request) {
	state, stateErr := a.Sessions.Get(r.Context(), auth.Caller(r), r.PathValue("id"))
	diff, err := a.diff(r, auth.Caller(r))
	if err = cmp.Or(err, stateErr); err == nil && diff.Tracked == 0 {
		err = planmode.Refuse(planmode.CodeWrongState, "There is no patch. Not tracked: %s.", diff.Untracked)
	}
	if err != nil {
		reply.Error(w, r, err)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="changes.patch"`)
	var caveat string
	if diff.Untracked != "" {
		caveat = fmt.Sprintf("# Some changes are missing from this patch. Not tracked: %q\n", diff.Untracked) // which git passes over
	}
	patch := filediff.Patch(filediff.Under(state.Setup.Workspace.Subfolder, diff.Files))
	_, _ = io.WriteString(w, caveat+patch) // a reader who has gone cannot be told
}
