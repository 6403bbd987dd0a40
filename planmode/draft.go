package planmode

import (
	"encoding/json"
	"fmt"
)

// Runbook writes no plan of its own: it submits what a person gave it. Such a
// text is a draft. Its digest is logged with it, and the history says whose it is.

// draftOf returns the digest of a text that Runbook may submit, or "" if it is no person's draft.
func (d *decision) draftOf(text string) string {
	if !d.State.RunsOn(KindRunbook) || d.in.Actor.Kind != Person || blank(text) {
		return ""
	}
	return draftDigest(text)
}

func draftDigest(text string) string { return shortSum([]byte(asTyped(text))) }

// drafted credits a draft to the event's actor.
func (f *fold) drafted(digest string) error {
	if digest == "" {
		return nil
	}
	by, err := json.Marshal(f.event.Actor)
	f.added.Keys[draftKey(digest)] = string(by)
	return err
}

// drafterOf returns the person who last gave Runbook this very text, if anyone did.
func (d *decision) drafterOf(plan string) (by Actor, err error) {
	stored, ok := d.sent(draftKey(draftDigest(plan)))
	if !ok {
		return Actor{}, nil
	}
	if err := json.Unmarshal([]byte(stored), &by); err != nil {
		return Actor{}, fmt.Errorf("read who wrote a draft: %w", err)
	}
	return by, nil
}
