package inbox

import (
	"context"
	"crypto/sha256"
	"fmt"

	"planroom/internal/store"
	"planroom/planmode"
)

// Reviews returns an agent's plain reviews of a subject that can be continued, the latest first.
func (in *Inbox) Reviews(ctx context.Context, agentID string, subject planmode.Subject, limit int) ([]Line, error) {
	return in.list(ctx, store.Query{List: reviewList(agentID, subjectKey(subject)), Reverse: true, Limit: limit})
}

func reviewList(agentID, key string) string { return "review/" + agentID + "/" + key }

// subjectKey is a digest, since a subject is long and may hold any character.
func subjectKey(s planmode.Subject) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q%q", s.File, s.Title))
	return fmt.Sprintf("%x", sum[:16])
}

// continuedBy returns the key under which a later process finds the session, if one may.
// A review with no plan yet belongs to the process that is about to submit one.
func continuedBy(s planmode.State) string {
	if !s.Continuable() || s.Plain.File == "" || s.Plan == nil {
		return ""
	}
	return subjectKey(s.Plain.Subject)
}
