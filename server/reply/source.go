package reply

import (
	"cmp"
	"net/http"

	"planroom/internal/session"
	"planroom/planmode"
)

// SourceQuery reads which attached file a request asks for.
func SourceQuery(r *http.Request) (session.SourceQuery, error) {
	plan, planErr := Number(r, "plan")
	revision, revisionErr := Number(r, "revision")
	query := session.SourceQuery{Plan: int(plan), Revision: int(revision), Path: r.URL.Query().Get("path")}
	if query.Path == "" {
		return query, planmode.Refuse(planmode.CodeInvalid, "path is required: that of one of the revision's files.")
	}
	return query, cmp.Or(planErr, revisionErr)
}
